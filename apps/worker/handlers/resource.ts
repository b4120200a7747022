import type { Handler } from '../pipeline/handle.ts'

/** A script, a stylesheet or data for a rendered page. The browser gets the response, and nothing is stored. */
export const resourceHandler: Handler = {
  downloadOptions: ({ job }) => ({ headers: {}, maxBytes: job.spec.maxBodyBytes }),
  handle: () => ({ effects: [] }),
  giveUp: () => ({ effects: [] }),
}
