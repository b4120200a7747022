import type { Static } from 'typebox'
import { overridesOf, siteOptionsOf } from '../core/jobs/check-site-options.ts'
import { checkedUrl } from '../core/jobs/checks.ts'
import { headersOf } from '../core/jobs/job-input.ts'
import { allOptions, overrideAt, rendersAny, withOverride } from '../core/jobs/site-options.ts'
import { variantOf } from '../core/records/rules.ts'
import { latestSnapshots } from '../core/store/queries/samples.ts'
import type { RouteContext } from './context.ts'
import type { Sample, SampleRequest } from './schemas/sample.ts'

/** The latest snapshot that a job with these options would have stored for the URL. */
export async function findSample(
  { db, settings }: RouteContext,
  request: Static<typeof SampleRequest>,
): Promise<Static<typeof Sample>> {
  const options = siteOptionsOf(request, settings)
  // An override's rules could be checked only with the job's, and do not shape what is stored.
  const overrides = request.overrides?.map((one) => ({ ...one, extract: undefined, paginate: undefined }))
  const spec = {
    ...options,
    overrides: overridesOf(overrides, options, settings),
    headers: headersOf(request.headers),
    personalData: request.personalData ?? 'redact',
  }
  const asked = checkedUrl('url', request.url, rendersAny(spec))
  const found = (await latestSnapshots(db, asked, [...new Set(allOptions(spec).map(variantOf))])).find(
    ({ url, variant }) => variant === variantOf(withOverride(spec, overrideAt(spec, url, asked))),
  )
  const override = overrideAt(spec, found?.url ?? asked, asked)
  return {
    url: asked,
    snapshot: found ? { id: found.id, url: found.url, lastSeenAt: found.lastSeenAt } : null,
    override: override && spec.overrides?.indexOf(override),
  }
}
