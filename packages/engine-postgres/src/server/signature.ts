import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { ServiceError } from '@keyweave/core/engine/service-error';
import aws4 from 'aws4';
import type { AccessKey } from './access-keys.ts';

const AUTHORIZATION =
  /^AWS4-HMAC-SHA256 Credential=([^/]{1,128})\/(\d{8})\/([\w-]{1,64})\/dynamodb\/aws4_request, ?SignedHeaders=([a-z\d;-]+), ?Signature=([a-f\d]{64})$/;
const TIMESTAMP = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$/;
const PLAIN_PATH = /^\/[\w./~-]*$/;
const MAX_SKEW_MS = 15 * 60_000;
/** Without the second, a captured request could be sent again as another operation. */
const MUST_BE_SIGNED = ['host', 'x-amz-target'];

/** What a request's headers say of its signature. Nothing is proved until `verify` has seen the body. */
export interface Claim {
  readonly key: AccessKey;
  readonly region: string;
  readonly timestamp: string;
  readonly signedHeaders: readonly string[];
  readonly signature: string;
}

/** Refuses what can be refused before the body is read. */
export function readClaim({ headers }: IncomingMessage, keys: ReadonlyMap<string, AccessKey>): Claim {
  if (headers.authorization === undefined) {
    throw new ServiceError('MissingAuthenticationTokenException', 'Request is missing Authentication Token');
  }
  const [, id = '', day, region = '', names = '', signature = ''] = AUTHORIZATION.exec(headers.authorization) ?? [];
  const timestamp = String(headers['x-amz-date']);
  const signedHeaders = names.split(';');
  if (!TIMESTAMP.test(timestamp) || !MUST_BE_SIGNED.every((name) => signedHeaders.includes(name))) {
    throw new ServiceError(
      'IncompleteSignatureException',
      'Expected X-Amz-Date, and a Signature Version 4 for the service dynamodb that covers Host and X-Amz-Target',
    );
  }
  const key = keys.get(id);
  if (key === undefined) {
    throw new ServiceError('UnrecognizedClientException', 'The security token included in the request is invalid.');
  }
  const skew = Math.abs(Date.now() - Date.parse(timestamp.replace(TIMESTAMP, '$1-$2-$3T$4:$5:$6Z')));
  if (!(skew <= MAX_SKEW_MS) || day !== timestamp.slice(0, 8)) {
    throw new ServiceError(
      'InvalidSignatureException',
      `Signature expired: ${timestamp} is more than 15 minutes from the server's time, or not on the credential's day`,
    );
  }
  return { key, region, timestamp, signedHeaders, signature };
}

export function verify(request: IncomingMessage, body: Buffer, claim: Claim): void {
  const { url = '', headers } = request;
  // The signer would take this header's word for the body.
  const statedHash = headers['x-amz-content-sha256'];
  const isBodyAsStated = statedHash === undefined || statedHash === createHash('sha256').update(body).digest('hex');
  const isWhole = PLAIN_PATH.test(url) && claim.signedHeaders.every((name) => Object.hasOwn(headers, name));
  if (isBodyAsStated && isWhole && timingSafeEqual(sign(request, body, claim), Buffer.from(claim.signature))) return;
  throw new ServiceError(
    'InvalidSignatureException',
    'The request signature we calculated does not match the signature you provided. Check your secret access key.',
  );
}

function sign({ method, url, headers }: IncomingMessage, body: Buffer, claim: Claim): Buffer {
  const { key, region, timestamp, signedHeaders } = claim;
  const signed = {
    method,
    path: url,
    body,
    region,
    service: 'dynamodb',
    headers: Object.fromEntries(signedHeaders.map((name) => [name, headers[name]])),
    extraHeadersToInclude: Object.fromEntries(signedHeaders.map((name) => [name, true])),
    doNotModifyHeaders: true,
  };
  const signer = new aws4.RequestSigner(signed, key);
  signer.datetime = timestamp;
  return Buffer.from(signer.signature());
}
