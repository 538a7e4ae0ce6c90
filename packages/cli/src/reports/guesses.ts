import type { TableGuess } from '@keyweave/codegen/pull/guesses';
import { counted } from '../data-command.ts';
import { cellText, textTable } from './table.ts';

export function guessesText({ name, sampled, complete, entities, collections, notes }: TableGuess): string {
  const rows = entities.flatMap((entity) => [
    [entity.name, entity.items, '', entity.key.join('  ')],
    ...entity.patterns.map((pattern) => [`  ${pattern.name}`, '', pattern.index, pattern.key.join('  ')]),
  ]);
  return [
    `${cellText(name)}, guessed from ${complete ? 'its' : 'a sample of'} ${counted(sampled, 'item')}:\n`,
    `${textTable([['Entity', 'Items', 'Index', 'Key'], ...rows])}\n`,
    ...(collections.length > 0 ? [`Collections: ${collections.join(', ')}`] : []),
    ...notes.map((note) => `- ${cellText(note)}`),
    '',
  ].join('\n');
}
