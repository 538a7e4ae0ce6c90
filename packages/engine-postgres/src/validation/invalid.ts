import { ServiceError } from '@keyweave/core/engine/service-error';

/** A well-formed request that breaks one of DynamoDB's rules. */
export function invalid(message: string): ServiceError {
  return new ServiceError('ValidationException', message);
}

export function invalidParameter(message: string): ServiceError {
  return invalid(`One or more parameter values were invalid: ${message}`);
}

/** A request whose JSON does not have the operation's shape. */
export function malformed(message: string): ServiceError {
  return new ServiceError('SerializationException', message);
}
