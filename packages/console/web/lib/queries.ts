import type { InputOf, OperationName, OutputOf } from '@keyweave/core/engine/engine';
import { tableNames } from '@keyweave/core/engine/listings';
import type { TableDescription } from '@keyweave/core/engine/table-operations';
import { QueryClient, type UseQueryResult, useQuery } from '@tanstack/preact-query';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { ModelTable, Overview } from '../../src/protocol.ts';
import { send } from './api.ts';

export const queryClient = new QueryClient({
  defaultOptions: {
    // Reads use capacity, so none is repeated unasked. Loopback answers while the machine is offline too.
    queries: { retry: false, refetchOnWindowFocus: false, refetchOnReconnect: false, networkMode: 'always', gcTime: 0 },
    mutations: { networkMode: 'always' },
  },
});

export const OverviewContext = createContext(undefined as unknown as Overview);

export function useOverview(): Overview {
  return useContext(OverviewContext);
}

export function useModelOf(table: string): ModelTable | undefined {
  return useOverview().model.find(({ name }) => name === table);
}

export function useOperation<Name extends OperationName>(
  operation: Name,
  input: InputOf<Name>,
  options: { refetchInterval?: number; enabled?: boolean } = {},
): UseQueryResult<OutputOf<Name>> {
  return useQuery({ queryKey: [operation, input], queryFn: () => send(operation, input), ...options });
}

export function useTableNames(): UseQueryResult<string[]> {
  return useQuery({ queryKey: ['tables'], queryFn: () => tableNames({ send }), refetchInterval: 10_000 });
}

function isChanging({ TableStatus, GlobalSecondaryIndexes = [], Replicas = [] }: TableDescription): boolean {
  const parts = [
    ...GlobalSecondaryIndexes.map((each) => each.IndexStatus),
    ...Replicas.map((each) => each.ReplicaStatus),
  ];
  return [TableStatus, ...parts].some((status) => status?.endsWith('ING'));
}

/** It follows a table for as long as that is being changed. */
export function useTable(TableName: string): UseQueryResult<TableDescription> {
  return useQuery({
    queryKey: ['table', TableName],
    queryFn: async () => (await send('DescribeTable', { TableName })).Table,
    refetchInterval: ({ state }) => (state.data && !state.error && isChanging(state.data) ? 700 : false),
  });
}
