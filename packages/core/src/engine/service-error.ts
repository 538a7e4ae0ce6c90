import type { Item } from './attribute-value.ts';

export interface CancellationReason {
  Code: string;
  Message?: string;
  Item?: Item;
}

/** The members that DynamoDB sends beside an error's type and message. */
export interface ServiceErrorDetails {
  Item?: Item;
  CancellationReasons?: CancellationReason[];
  [member: string]: unknown;
}

const BRAND = Symbol.for('keyweave.ServiceError');

/** A refusal in DynamoDB's terms, the same on every engine. `name` is its type, such as `ValidationException`. */
export class ServiceError extends Error {
  readonly details: ServiceErrorDetails;

  constructor(name: string, message: string, details: ServiceErrorDetails = {}, options?: ErrorOptions) {
    super(message, options);
    this.name = name;
    this.details = details;
  }

  get [BRAND](): true {
    return true;
  }

  // A process can hold the ES module and the CommonJS copy of this class at once.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}

export function isServiceError(error: unknown, name: string): error is ServiceError {
  return error instanceof ServiceError && error.name === name;
}
