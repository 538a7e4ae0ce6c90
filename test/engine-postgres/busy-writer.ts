// Writes until it is killed: node busy-writer.ts <engine options as JSON> <table> <seed>
// It prints the id of each transaction once that is acknowledged.
import { postgres } from 'keyweave/postgres';

const [options, TableName, seed] = process.argv.slice(2);
const engine = postgres(JSON.parse(options));
const keyOf = (step) => ({ pk: { S: `k${step % 23}` } });
const add = (Key) => ({
  TableName,
  Key,
  UpdateExpression: 'ADD n :one',
  ExpressionAttributeValues: { ':one': { N: '1' } },
});

function write(step, id) {
  const Key = keyOf(step * 7 + Number(seed));
  if (step % 5 === 0) return engine.send('DeleteItem', { TableName, Key });
  if (step % 5 === 1) return engine.send('PutItem', { TableName, Item: { ...Key, id: { S: id } } });
  if (step % 5 < 4) return engine.send('UpdateItem', add(Key));
  const TransactItems = [{ Update: add(Key) }, { Put: { TableName, Item: { pk: { S: id } } } }];
  return engine.send('TransactWriteItems', { TransactItems }).then(() => console.log(id));
}

let steps = 0;
for (let lane = 0; lane < 8; lane++) {
  void (async () => {
    for (;;) await write(++steps, `id-${seed}-${steps}`);
  })();
}
