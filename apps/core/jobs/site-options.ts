import { hostOf } from '../host-name.ts'
import { matchesAny } from '../politeness/patterns.ts'
import { fieldNames, inputNames } from '../reading/extract/fields.ts'
import type { ExtractRules } from '../reading/extract/rules.ts'
import type { JobSpec, Override, SiteOptions } from './spec.ts'

export type OverriddenOptions = SiteOptions & Pick<JobSpec, 'overrides'>

/** What gives records their fields. A job's spec fits it, also as the API shows it. */
type FieldSources = Pick<SiteOptions, 'follow' | 'extract'> & {
  overrides?: Pick<Override, 'host' | 'follow' | 'extract'>[]
}

/** Fields merge by name. */
function mergedExtract(job: ExtractRules | undefined, override: ExtractRules): ExtractRules {
  return { ...job, ...override, fields: { ...job?.fields, ...override.fields } }
}

function fits({ host, include }: Override, url: string): boolean {
  return (!host || host === hostOf(url)) && (!include || matchesAny(include, url))
}

/**
 * The first override that fits the URL, or the one that was asked for. They differ after a redirect, a form or a pager.
 * At another host than the one asked for, that host's own override goes first.
 */
export function overrideAt(
  { overrides }: OverriddenOptions,
  url: string,
  askedUrl: string = url,
): Override | undefined {
  if (!overrides) return undefined
  const own = hostOf(url) === hostOf(askedUrl) ? undefined : overrides.find((one) => fits(one, url))
  return own ?? overrides.find((one) => fits(one, url) || fits(one, askedUrl))
}

/** The job's options with an override's laid over them. */
export function withOverride<Options extends SiteOptions>(spec: Options, override?: Override): Options {
  if (!override) return spec
  const { follow = spec.follow, paginate = spec.paginate, render = spec.render } = override
  const { redactSelectors = spec.redactSelectors } = override
  const extract = override.extract ? mergedExtract(spec.extract, override.extract) : spec.extract
  return { ...spec, follow, paginate, render, redactSelectors, extract }
}

export function optionsAt(spec: OverriddenOptions, url: string): SiteOptions {
  return withOverride(spec, overrideAt(spec, url))
}

/** Each set of options that the job may use. */
export function allOptions<Options extends OverriddenOptions>(spec: Options): Options[] {
  return [spec, ...(spec.overrides ?? []).map((override) => withOverride(spec, override))]
}

/** Such a job keeps the `#route` of its start URLs. */
export function rendersAny({ render, overrides = [] }: OverriddenOptions): boolean {
  return render !== false || overrides.some((override) => override.render)
}

/** The `carry` of each follow entry, as rules. A link may lead anywhere, so any of them may reach any page. */
export function carryRulesOf(spec: FieldSources): ExtractRules[] {
  return [spec, ...(spec.overrides ?? [])]
    .flatMap(({ follow }) => (Array.isArray(follow) ? follow : []))
    .flatMap((rule) =>
      typeof rule === 'object' && rule.carry ? { each: rule.each, fields: rule.carry } : [],
    )
}

/** All rules that give the job's records a field: anywhere, or at one host. */
export function fieldRulesOf(spec: FieldSources, host?: string): ExtractRules[] {
  const overridden = (spec.overrides ?? [])
    .filter((override) => !host || (override.host ?? host) === host)
    .flatMap(({ extract }) => (extract ? mergedExtract(spec.extract, extract) : []))
  return [...(spec.extract ? [spec.extract] : []), ...overridden, ...carryRulesOf(spec)]
}

/** The columns of the job's records. */
export function fieldNamesOf(spec: FieldSources): string[] {
  return [...new Set(fieldRulesOf(spec).flatMap(fieldNames))]
}

const inputNamesBySpec = new WeakMap<OverriddenOptions, Set<string>>()

/** What the job's rules read through the source `input`. It is asked for once for each start entry. */
export function inputNamesOf(spec: OverriddenOptions): Set<string> {
  const names =
    inputNamesBySpec.get(spec) ??
    new Set(inputNames(fieldRulesOf(spec).flatMap(({ fields = {} }) => Object.values(fields))))
  inputNamesBySpec.set(spec, names)
  return names
}
