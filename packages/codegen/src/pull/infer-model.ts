import { TAKEN_NAMES } from '../model/read-model.ts';
import { guessesOf, type TableGuess } from './guesses.ts';
import { inferTable } from './infer-table.ts';
import { modelText } from './model-text.ts';
import { Names } from './names.ts';
import type { TableSample } from './sample.ts';

export interface InferredModel {
  /** The text of a `model.ts`. */
  readonly source: string;
  readonly tables: TableGuess[];
}

/** A model that reads every one of the samples' items, and writes it back under the same keys. */
export function inferModel(samples: readonly TableSample[]): InferredModel {
  // A module cannot declare the last three where it is compiled to CommonJS.
  const names = new Names([...TAKEN_NAMES, 'Object', 'Promise', 'Symbol']);
  const drafts = samples.map((sample) => inferTable(sample, names));
  return { source: modelText(drafts), tables: drafts.map(guessesOf) };
}
