// What `--against` compares in each source. Of a source that is not here, it compares only the findings.
import type { Compared } from '../audit/against/types.js';
import type { SourceName } from './index.js';

const ofSpecs = () => import('./spec/compared.js');
const ofTasks = () => import('./task/compared.js');

const COMPARED: Partial<Record<SourceName, () => Promise<{ compared: Compared<object, object> }>>> = {
  spec: ofSpecs,
  schema: ofSpecs,
  cases: ofSpecs,
  code: () => import('./code/compared.js'),
  dataset: () => import('./dataset/compared.js'),
  rollouts: () => import('./rollouts/compared.js'),
  task: ofTasks,
  solution: ofTasks,
};

export async function comparedIn(source: SourceName): Promise<Compared<object, object> | undefined> {
  return (await COMPARED[source]?.())?.compared;
}
