import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { ChannelTest } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { Notice } from '../ui/notice.tsx'
import { announce } from '../ui/toasts.tsx'
import { errorWords } from '../words/errors.ts'
import { reloadChannels } from './use-channels.ts'

export async function testChannel(name: string): Promise<ChannelTest> {
  const test = await api().call('testChannel', { path: { name } })
  await reloadChannels()
  return test
}

export function TestButton({
  name,
  onResult,
}: {
  name: string
  onResult: (test: ChannelTest) => void
}): ReactNode {
  const { mutate, isPending } = useMutation({
    mutationFn: testChannel,
    onSuccess: onResult,
    onError: (error) => announce('bad', errorWords(error)),
  })
  return (
    <button
      type="button"
      className="button"
      aria-disabled={isPending}
      onClick={({ detail: clicks }) => !isPending && clicks <= 1 && mutate(name)}
    >
      {isPending ? 'Sending…' : 'Send a test'}
    </button>
  )
}

export function testWords(name: string, { delivered, error }: ChannelTest): [title: string, detail: string] {
  return [
    `The test message to ${name} was ${delivered ? 'sent' : 'not delivered'}.`,
    error ?? 'Check that it has arrived.',
  ]
}

export function TestResult({ name, test }: { name: string; test: ChannelTest }): ReactNode {
  const [title, detail] = testWords(name, test)
  return (
    <Notice tone={test.delivered ? (test.error ? 'warn' : 'good') : 'bad'} title={title} isAlert>
      {detail}
    </Notice>
  )
}
