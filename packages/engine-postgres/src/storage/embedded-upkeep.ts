import type { PGlite } from '@electric-sql/pglite';

const SMALLEST_STEP = 16 * 2 ** 20;
const LARGEST_STEP = 2 ** 30;
const REQUESTS_BETWEEN_CHECKS = 100;
const BYTES_BETWEEN_CHECKS = 2 ** 20;

/**
 * Stands in for the checkpointer and autovacuum, which PGlite lacks. Both run when the log has grown by a quarter of the
 * database's size, so their cost per write stays level. The next due point is stored, because PostgreSQL's own
 * statistics are lost whenever a script ends without closing.
 */
export class Upkeep {
  readonly #backend: PGlite;
  #requests = 0;
  #bytes = 0;

  private constructor(backend: PGlite) {
    this.#backend = backend;
  }

  static async start(backend: PGlite): Promise<Upkeep> {
    await backend.exec(`
      CREATE TABLE IF NOT EXISTS public.keyweave_upkeep AS SELECT pg_current_wal_insert_lsn() + ${SMALLEST_STEP} AS due
    `);
    const upkeep = new Upkeep(backend);
    await upkeep.#runIfDue();
    return upkeep;
  }

  count(requestBytes: number): void {
    this.#requests += 1;
    this.#bytes += requestBytes;
  }

  /** Call between transactions. */
  async whenIdle(): Promise<void> {
    if (this.#requests < REQUESTS_BETWEEN_CHECKS && this.#bytes < BYTES_BETWEEN_CHECKS) return;
    this.#requests = 0;
    this.#bytes = 0;
    await this.#runIfDue();
  }

  async #runIfDue(): Promise<void> {
    const [due] = await this.#backend.exec(
      'SELECT FROM public.keyweave_upkeep WHERE due <= pg_current_wal_insert_lsn()',
    );
    if (due?.rows.length === 0) return;
    await this.#backend.exec('VACUUM');
    await this.#backend.exec(`
      UPDATE public.keyweave_upkeep SET due = pg_current_wal_insert_lsn()
        + least(greatest(pg_database_size(current_database()) / 4, ${SMALLEST_STEP}), ${LARGEST_STEP})
    `);
    await this.#backend.exec('CHECKPOINT');
  }
}
