import { WEEK_WATCH } from './past-week.ts'

export function invitation(serviceUrl: string, shopUrl: string, receiverUrl: string): string {
  const job = { urls: [`${shopUrl}/products/copper-kettle`], extract: { preset: 'product' } }
  return `
The dashboard is at ${serviceUrl} and the shop at ${shopUrl}
See this week's prices in two shops: ${serviceUrl}/#/watches/${encodeURIComponent(WEEK_WATCH)}

Get an alert of your own:

  1. Open ${serviceUrl}/#/new/schedule and paste the shop's listing: ${shopUrl}/
  2. Choose "Check the site", then "Read its further pages".
  3. Choose "My own fields", and type what the page shows: Pepper mill, and 16.80.
     Choose "Find these values", then "Use these rules".
  4. Choose "Add an alert", then "New channel". Paste your own Slack webhook URL, or
     ${receiverUrl} to have the messages printed here. Choose "Save and send a test".
  5. Choose "Create watch". When its first run has ended, press "Move the shop on a day"
     in the shop, then "Run now" on the watch.

Or start a job from a terminal:

  curl ${serviceUrl}/jobs -H 'content-type: application/json' \\
    -d '${JSON.stringify(job)}'

docs/price-watch.md sets up a watch with the API, step by step.
docs/court-search.md searches the practice court at ${shopUrl}/court/search.
docs/job-api.md pages through a practice job board's API.
The demo's pause is too short for real sites: use npm start for those.
Ctrl-C stops the demo and deletes its data.
`
}
