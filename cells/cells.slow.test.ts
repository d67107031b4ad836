import { describe, expect, it } from 'vitest';
import { run } from '../harness/grid/testing/ledger.js';

describe('the built-in grids at full width, on the scripted model', () => {
  it('meets the expectations of all 25 default cells on all six adapters', async () => {
    const frameworks = 'openai,anthropic,strands,langgraph,openai-agents,ai-sdk';
    const { code, ledger } = await run(['--frameworks', frameworks, '--seeds', '1']);
    expect(ledger.cells.map(({ n, errors }) => [n, errors])).toEqual(Array(25).fill([6, 0]));
    expect(ledger.cells.filter((row) => row.shippedWrong === 6).map((row) => row.cell)).toEqual([
      'stub_bytesonly',
      'stub_named',
      'stub_witness',
      'swap_silent',
      'swap_reported',
      'trivial_count',
      'partial_control',
      'aware_control',
    ]);
    expect(code).toBe(0);
  });

  it.each(['default', 'forgery', 'probes', 'cross-check', 'digest'])(
    'holds grid %s in all eight families',
    async (grid) => {
      const { code, ledger } = await run([grid, '--frameworks', 'openai', '--seeds', '8']);
      expect(new Set(ledger.cells.map(({ n }) => n))).toEqual(new Set([8]));
      expect(code).toBe(0);
    },
  );
});
