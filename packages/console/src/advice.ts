// The messages that the console shares with `keyweave import` and `export` advise flags, which no page has.

const SPELLING = 'under “How the file is spelt”';
const IF_TAKEN = '“If a key is taken”';

const FORM_ADVICE: readonly (readonly [flags: string | RegExp, fields: string])[] = [
  ['Pass --overwrite or --skip-existing', `Change ${IF_TAKEN} to skip or overwrite it`],
  ['--skip-existing goes on from there', `to go on from there, set ${IF_TAKEN} to “Skip the row”`],
  ['Pass --ignore-unknown to leave it out', `To leave it out, tick “Ignore unknown columns” ${SPELLING}`],
  ['Pass --decimal comma or --decimal point', `Choose the “Decimal sign” ${SPELLING}`],
  ['Pass --date-order dmy or --date-order mdy', `Choose the “Date order” ${SPELLING}`],
  [/Pass --utc-offset Z.*/, `Give the “UTC offset” ${SPELLING}, such as Z or +01:00`],
  ['--utc-offset is', '“UTC offset” is'],
  ['--encoding takes', '“Encoding” takes'],
  ['give its --encoding', `give its “Encoding” ${SPELLING}`],
  [/Name the file's format with --format.*/, 'The file’s name does not tell its format. Choose the “Format”'],
  ['Use --format dynamodb-json', 'Set “Format” to DynamoDB JSON'],
  ['name an --entity', 'choose an entity under “Rows”'],
  ['Leave out --entity', 'Set “Rows” to “Stored items”'],
  ['Pass --unencrypted', 'Tick “Allow encrypted data to be written unencrypted”'],
  ['Choose with --from', 'Choose one with `keyweave import --from`'],
  ['Import in that project', 'Start the console in that project'],
];

/** For the import and export forms. */
export function namingFields(message: string): string {
  return FORM_ADVICE.reduce((text, [flags, fields]) => text.replace(flags, fields), message);
}

/** For a value that is typed or shown, where there are no options to change. */
export function withoutFlags(message: string): string {
  return message.replace(/\. (?:Pass|Use) --.*/, '');
}
