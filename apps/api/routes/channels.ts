import { Type } from 'typebox'
import { v7 as uuid } from 'uuid'
import type { ChannelEvent } from '../../core/alerts/alert.ts'
import { checkChannelName, destinationOf } from '../../core/alerts/channel.ts'
import { createSender, type Sender } from '../../core/outbox/sender.ts'
import {
  addChannel,
  deleteChannel,
  getChannel,
  listChannels,
  noteAttempt,
  putChannel,
  viewOf,
} from '../../core/store/alerts/channels.ts'
import { listChannelSchedules } from '../../core/store/alerts/schedule-alerts.ts'
import type { Api, RouteContext } from '../context.ts'
import {
  Channel,
  ChannelList,
  ChannelRequest,
  ChannelScheduleList,
  ChannelTest,
} from '../schemas/channels.ts'
import { listQuery, noContent, text } from '../schemas/common.ts'

const tags = ['Alerts']
const ofChannel = { tags, params: Type.Object({ name: text('The name of the channel.') }) }

export function channelRoutes(api: Api, { store, db, settings }: RouteContext): void {
  let sender: Sender | undefined
  api.addHook('onClose', async () => sender?.close())

  api.get('/channels', {
    schema: {
      operationId: 'listChannels',
      summary: 'List channels by name',
      tags,
      querystring: listQuery({}),
      response: { 200: ChannelList },
    },
    handler: async ({ query }) => listChannels(db, query),
  })

  api.get('/channels/:name', {
    schema: {
      ...ofChannel,
      operationId: 'getChannel',
      summary: 'Read a channel',
      response: { 200: Channel },
    },
    handler: async ({ params }) => viewOf(await getChannel(db, params.name)),
  })

  api.get('/channels/:name/schedules', {
    schema: {
      ...ofChannel,
      operationId: 'listChannelSchedules',
      summary: 'List the schedules whose alerts go to a channel',
      description: 'Oldest first. It also answers for a channel that has been deleted.',
      querystring: listQuery({}),
      response: { 200: ChannelScheduleList },
    },
    handler: async ({ params, query }) => listChannelSchedules(db, params.name, query),
  })

  api.put('/channels/:name', {
    schema: {
      ...ofChannel,
      operationId: 'putChannel',
      summary: 'Store or replace a channel',
      description: 'Messages that are still waiting go to the new destination.',
      headers: Type.Object({
        'if-none-match': Type.Optional(text('`*` only adds: if the name is taken, the answer is 412.')),
      }),
      body: ChannelRequest,
      response: { 200: Channel },
    },
    async handler({ params, headers, body }) {
      checkChannelName(params.name)
      const save = headers['if-none-match']?.trim() === '*' ? addChannel : putChannel
      return save(db, params.name, destinationOf(body, settings), store.clock.now())
    },
  })

  api.delete('/channels/:name', {
    schema: {
      ...ofChannel,
      operationId: 'deleteChannel',
      summary: 'Delete a channel',
      description: "Alerts that still name it fail, and their jobs' deliveries say why.",
      response: { 204: noContent('The channel is deleted.') },
    },
    async handler({ params }, reply) {
      await deleteChannel(db, params.name)
      return reply.code(204).send(null)
    },
  })

  api.post('/channels/:name/test', {
    schema: {
      ...ofChannel,
      operationId: 'testChannel',
      summary: 'Send a test message',
      description: 'It makes one attempt, and waits up to 15 s for the receiver.',
      response: { 200: ChannelTest },
    },
    async handler({ params }) {
      const { name, destination } = await getChannel(db, params.name)
      const at = new Date(store.clock.now()).toISOString()
      const event: ChannelEvent = { type: 'channel.test', timestamp: at, data: { channel: name } }
      sender ??= createSender(settings, store.clock)
      const { status, httpStatus, error } = await sender.toChannel(destination, {
        id: uuid(),
        payload: JSON.stringify(event),
      })
      await noteAttempt(db, name, { at, httpStatus, error })
      return { delivered: status === 'delivered', httpStatus, error }
    },
  })
}
