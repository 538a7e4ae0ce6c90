export { type AwsOptions, aws } from './aws-engine.ts';
export { documentClient } from './document-client.ts';
