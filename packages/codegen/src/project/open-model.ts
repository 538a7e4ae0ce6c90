import { randomBytes } from 'node:crypto';
import type { RootClient } from '@keyweave/core/client/types';
import type { Engine } from '@keyweave/core/engine/engine';
import type { TableOutline } from '@keyweave/core/model/outline';
import { outline } from '../explain/outline.ts';
import type { Project } from './config.ts';
import { compileProject } from './generate.ts';
import { openClient } from './open-client.ts';

/** The project's client with a description of its model. Its cursors last as long as it does. */
export async function openModel(
  project: Project,
  engine: Engine,
): Promise<{ db: RootClient<object>; outline: TableOutline[] }> {
  const { tables } = await compileProject(project);
  return { db: await openClient(project, engine, { cursorSecret: randomBytes(32) }), outline: outline(tables) };
}
