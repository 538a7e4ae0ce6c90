import type * as sdk from '@aws-sdk/client-s3';

export type S3Options = sdk.S3ClientConfig;
export type S3 = sdk.S3;

/** The package is loaded here, on first use. A request that hangs fails in the end, so that work can be tried again. */
export async function openS3(options: S3Options): Promise<S3> {
  const { S3 } = await import('@aws-sdk/client-s3');
  return new S3({ requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 }, ...options });
}
