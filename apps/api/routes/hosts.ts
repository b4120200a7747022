import type { FastifyReply } from 'fastify'
import { Type } from 'typebox'
import { checkedHost } from '../../core/jobs/checks.ts'
import { describeLatency } from '../../core/politeness/latency.ts'
import { policyTag } from '../../core/store/edit-tags.ts'
import { setHostPolicy, unblockHost } from '../../core/store/hosts/host-control.ts'
import type { HostStatus } from '../../core/store/queries/host-status.ts'
import { findHostPolicy, getHost, getHostLatency, listHosts } from '../../core/store/queries/hosts.ts'
import { listHostRequests } from '../../core/store/queries/requests.ts'
import type { Api, RouteContext } from '../context.ts'
import { expectedTags, IF_MATCH, sendTag } from '../edit-headers.ts'
import { checkedPolicy } from '../host-policy.ts'
import { described, listQuery, text } from '../schemas/common.ts'
import { Host, HostLatency, HostList, HostPolicy, HostState } from '../schemas/host.ts'
import { RequestList } from '../schemas/results.ts'

const tags = ['Hosts']
const ofHost = {
  tags,
  params: Type.Object({ host: text('The host name. Case, a port and a leading `www.` make no difference.') }),
}

const PolicyConditions = Type.Object({
  ...IF_MATCH.properties,
  'if-none-match': Type.Optional(
    text(
      '`*`, in place of `If-Match` for a host that is not known yet. If it has a policy by now, the answer is 412.',
    ),
  ),
})

export function hostRoutes(api: Api, { store, db, settings }: RouteContext): void {
  function knownHost(params: { host: string }): Promise<HostStatus> {
    return getHost(store, checkedHost(params.host, 'not_found'), settings.minDelayMs)
  }

  async function taggedHost(reply: FastifyReply, params: { host: string }): Promise<HostStatus> {
    const host = await knownHost(params)
    sendTag(reply, policyTag(host.policy))
    return host
  }

  api.get('/hosts', {
    schema: {
      operationId: 'listHosts',
      summary: 'List hosts by name',
      tags,
      querystring: listQuery({
        state: Type.Optional(described(HostState, 'Only hosts in this state.')),
        name: Type.Optional(text('Only hosts with this text in their name.')),
      }),
      response: { 200: HostList },
    },
    handler: async ({ query }) => listHosts(store, query, settings.minDelayMs),
  })

  api.get('/hosts/:host', {
    schema: {
      ...ofHost,
      operationId: 'getHost',
      summary: 'See what a host is doing, and why it waits',
      description: 'The `ETag` is that of its policy. Crawling does not change it.',
      response: { 200: Host },
    },
    handler: async ({ params }, reply) => taggedHost(reply, params),
  })

  api.post('/hosts/:host/unblock', {
    config: { access: 'admin' },
    schema: {
      ...ofHost,
      operationId: 'unblockHost',
      summary: 'Lift the block that a wall caused',
      description: 'Jobs that it stopped stay ended: retry them.',
      response: { 200: Host },
    },
    async handler({ params }) {
      await unblockHost(store, (await knownHost(params)).host)
      return knownHost(params)
    },
  })

  api.put('/hosts/:host/policy', {
    config: { access: 'admin' },
    schema: {
      ...ofHost,
      operationId: 'setHostPolicy',
      summary: "Replace a host's policy",
      description: 'It applies at once to waiting work. The host may be one that no job has crawled yet.',
      headers: PolicyConditions,
      body: HostPolicy,
      response: { 200: Host },
    },
    async handler({ params, headers, body }, reply) {
      const host = checkedHost(params.host)
      const policy = checkedPolicy(body, await findHostPolicy(db, host))
      const ifNone = headers['if-none-match']?.trim() === '*' ? 'none' : undefined
      await setHostPolicy(store, host, policy, expectedTags(headers) ?? ifNone)
      return taggedHost(reply, params)
    },
  })

  api.get('/hosts/:host/latency', {
    schema: {
      ...ofHost,
      operationId: 'getHostLatency',
      summary: "See a host's response times against their baseline",
      response: { 200: HostLatency },
    },
    async handler({ params }) {
      const { latency, policy } = await getHostLatency(db, checkedHost(params.host, 'not_found'))
      const description = describeLatency(latency, policy.latency)
      const categories = description.categories.map(({ samples, baseline, ...figures }) => ({
        ...figures,
        baseline: baseline && { meanMs: baseline.meanMs, deviationMs: baseline.deviationMs },
        samples: samples.map(({ at, ms }) => ({ at: new Date(at), ms })),
      }))
      return { ...description, categories }
    },
  })

  api.get('/hosts/:host/requests', {
    schema: {
      ...ofHost,
      operationId: 'listHostRequests',
      summary: "List every job's requests to a host, newest first",
      querystring: listQuery({}),
      response: { 200: RequestList },
    },
    handler: async ({ params, query }) => listHostRequests(db, (await knownHost(params)).host, query),
  })
}
