import { extractProblem, followProblem, ruleProblemAt } from '../reading/extract/check.ts'
import { jsonSteps } from '../reading/extract/json-path.ts'
import type { ExtractRules } from '../reading/extract/rules.ts'
import type { FollowRule } from '../reading/reading.ts'
import type { Settings } from '../settings.ts'
import { checkedHost, checkedList, checkedPatterns, checkedSelector, flagOrList, refuse } from './checks.ts'
import { withOverride } from './site-options.ts'
import type { Override, RenderOptions, SiteOptions } from './spec.ts'

export type Renderer = Pick<Settings, 'chromiumPath' | 'redisUrl'>

export type TypedSiteOptions = Partial<Omit<SiteOptions, 'render'>> & { render?: boolean | RenderOptions }
export type TypedOverride = TypedSiteOptions & Pick<Override, 'host' | 'include'>

export function checkedExtract(extract: ExtractRules, at: string = 'extract'): ExtractRules {
  const problem = extractProblem(extract, at)
  if (problem) refuse(problem)
  checkedPatterns(`${at}.include`, extract.include)
  return extract
}

function checkedFollowRule(at: string, rule: FollowRule): FollowRule {
  if (typeof rule === 'string') return checkedSelector(at, rule)
  const problem = followProblem(at, rule)
  return problem ? refuse(problem) : rule
}

function renderOf(
  at: string,
  render: boolean | RenderOptions,
  { chromiumPath, redisUrl }: Renderer,
): SiteOptions['render'] {
  if (!render) return false
  // With Redis the workers may be other machines, whose browsers this process knows nothing of.
  if (chromiumPath === undefined && redisUrl === undefined) {
    refuse(
      `${at} needs Chromium. Install it on PATH or set TREADLIGHT_CHROMIUM_PATH, then restart the service`,
    )
  }
  if (render === true) return {}
  if (render.waitFor !== undefined) checkedSelector(`${at}.waitFor`, render.waitFor)
  checkedPatterns(`${at}.allowPost`, render.allowPost)
  return render
}

function checkPaginate(at: string, { paginate, extract, follow }: SiteOptions): void {
  if (typeof paginate !== 'object') return
  const { link, json, param, start, step, total, totalHeader } = paginate
  if (link !== undefined && (json ?? param) !== undefined)
    refuse(`${at} has link, which goes with neither json nor param`)
  if ((start ?? step) !== undefined && (param === undefined || json !== undefined))
    refuse(`${at}.${start === undefined ? 'step' : 'start'} is for a counter, which has param and no json`)
  if (link !== undefined) checkedSelector(`${at}.link`, link)
  if (json !== undefined && !jsonSteps(json)?.length)
    refuse(`${at}.json must be a dotted path, such as "meta.next"`)
  if (param?.trim() === '' || param?.includes('..'))
    refuse(`${at}.param must be a parameter's name or a dotted path, such as "page"`)
  if (total !== undefined && totalHeader !== undefined)
    refuse(`${at} has both total and totalHeader. Keep one`)
  if (totalHeader !== undefined && !/^[\w-]+$/.test(totalHeader))
    refuse(`${at}.totalHeader must be a header's name, such as "X-Total-Count"`)
  const problem = total !== undefined && ruleProblemAt(`${at}.total`, total)
  if (problem) refuse(problem)
  if (
    (step === 'records' || (total ?? totalHeader) !== undefined) &&
    extract?.each === undefined &&
    !Array.isArray(follow)
  )
    refuse(
      `${at}.${step === 'records' ? 'step' : 'total'} needs something to count: give extract.each, or a list of links in follow`,
    )
}

/** Checks the keys that are given. `prefix` starts the name of each in an error. */
function checkedKeys(prefix: string, typed: TypedSiteOptions, renderer: Renderer): Partial<SiteOptions> {
  const { follow, extract, paginate, render, redactSelectors } = typed
  return {
    follow: follow && flagOrList(`${prefix}follow`, follow, checkedFollowRule),
    extract,
    paginate,
    render: render && renderOf(`${prefix}render`, render, renderer),
    redactSelectors:
      redactSelectors && checkedList(`${prefix}redactSelectors`, redactSelectors, checkedSelector),
  }
}

export function siteOptionsOf(typed: TypedSiteOptions, renderer: Renderer): SiteOptions {
  const {
    follow = false,
    render = false,
    redactSelectors = [],
    extract,
    paginate,
  } = checkedKeys('', typed, renderer)
  const options = {
    follow,
    render,
    redactSelectors,
    extract: extract && checkedExtract(extract),
    paginate: paginate || undefined,
  }
  checkPaginate('paginate', options)
  return options
}

/** An override's rules are checked as they will be used: laid over the job's. */
export function overridesOf(
  typed: TypedOverride[] = [],
  job: SiteOptions,
  renderer: Renderer,
): Override[] | undefined {
  const overrides = typed.map(({ host, include = [], ...options }, index): Override => {
    const at = `overrides[${index}]`
    if (host === undefined && include.length === 0)
      refuse(`${at} would fit every URL. Give it a host, or include patterns`)
    const override = {
      host: host && checkedHost(host, 'invalid', `${at}.host`),
      include: include.length > 0 ? checkedPatterns(`${at}.include`, include) : undefined,
      ...checkedKeys(`${at}.`, options, renderer),
    }
    const merged = withOverride(job, override)
    if (override.extract && merged.extract) checkedExtract(merged.extract, `${at}.extract`)
    if (override.paginate) checkPaginate(`${at}.paginate`, merged)
    return override
  })
  return overrides.length > 0 ? overrides : undefined
}
