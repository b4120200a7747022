import { expect, test } from 'vitest'
import { until, useTestService } from '../support/service.ts'
import { plainPage } from '../support/site.ts'

const service = useTestService()

test.each(['disk_full', 'read_only_sql_transaction'])(
  'a page waits out %s, and is neither failed nor asked for again',
  async (condition) => {
    const { pool } = service.store.database
    // A sequence is not rolled back, so it counts the commits that were refused.
    await pool.query(`
      CREATE SEQUENCE refusals;
      CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN PERFORM nextval('refusals'); RAISE ${condition}; END $$;
      CREATE TRIGGER refuse BEFORE INSERT ON snapshots FOR EACH ROW EXECUTE FUNCTION refuse()`)
    const site = await service.site({ '/': plainPage })
    const { id } = await service.post('/jobs', { urls: [site.url()] })
    const isRetried = async () => (await pool.query('SELECT 1 FROM refusals WHERE last_value > 1')).rowCount
    await until(isRetried)
    await pool.query('DROP FUNCTION refuse CASCADE; DROP SEQUENCE refusals')

    expect((await service.result(id)).job).toMatchObject({ status: 'completed', counts: { fetched: 1 } })
    expect(site.paths()).toEqual(['/'])
  },
)
