import { assemble, runExamples } from './examples.ts';
import { allPages, parsePage } from './pages.ts';

const pages = allPages().filter((page) => Object.keys(assemble(page)).length > 0);

test.concurrent.each(pages)('the examples of $path generate, type-check and run', async (page) => {
  await expect(runExamples(page)).resolves.toEqual(expect.any(String));
});

describe('the runner', () => {
  const pageOf = (info, code) => parsePage('page.md', `\`\`\`${info}\n${code}\n\`\`\`\n`);

  test('fails on an example that throws', async () => {
    await expect(runExamples(pageOf('ts', "throw new Error('ran');"))).rejects.toThrow('Error: ran');
  });

  test('fails on a line that prints something else than it says', async () => {
    await expect(runExamples(pageOf('ts', 'console.log(12); // prints: 1'))).rejects.toThrow('it prints "1"');
  });

  test('fails on a checked block that misuses the client', async () => {
    await expect(runExamples(pageOf('ts check', 'db.Absent.scan();'))).rejects.toThrow("'Absent' does not exist");
  });
});
