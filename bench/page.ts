import { readFileSync, writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { PROFILES, type Profile } from '../simulator/core/settings';
import { bundlesTable } from './bundles';
import { chart } from './chart';
import { measure, NAMES } from './measure';
import { memoryTable } from './memory';
import { pacesTable } from './paces';
import { realTerraformTable } from './real-terraform';
import { figure, timesTable, usageTable } from './tables';
import { togetherTable } from './together';
import { workloadNamed } from './workloads';

const DOCS = join(__dirname, '..', 'docs');

/** Each measures something, and gives the text of the page's blocks that it fills. */
export const SECTIONS = {
  async lenient() {
    const results = await measure(NAMES, 'lenient');
    writeFileSync(join(DOCS, 'performance.svg'), chart(results));
    return { times: timesTable(results), usage: usageTable(results) };
  },
  harsh: async () => ({ harsh: timesTable(await measure(NAMES, 'harsh')) }),
  paces: async () => ({ paces: await underEach((profile) => pacesTable(NAMES, profile)) }),
  together: async () => ({ together: await underEach(togetherTable) }),
  memory: async (cdkOut: string) => ({
    memory: onThisMachine(await memoryTable(['large-tenth', 'large'].map(workloadNamed), cdkOut)),
  }),
  bundles: async () => ({ bundles: onThisMachine(bundlesTable()) }),
  terraform: async (cdkOut: string) => ({ terraform: onThisMachine(await realTerraformTable(cdkOut)) }),
} satisfies Record<string, (cdkOut: string) => Promise<Record<string, string>>>;

export type Section = keyof typeof SECTIONS;

async function underEach(tableFor: (profile: Profile) => Promise<string>): Promise<string> {
  const parts: string[] = [];
  for (const profile of PROFILES) parts.push(`Under \`${profile}\`:`, await tableFor(profile));
  return parts.join('\n\n');
}

function onThisMachine(text: string): string {
  const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${process.platform}, Node ${process.versions.node}`;
  return `${text}\n\nMeasured on ${machine}, at a load average of ${figure(loadavg()[1] ?? 0)}.`;
}

/** Replaces what stands between `<!-- name -->` and `<!-- /name -->` in docs/performance.md. */
export function fillBlock(name: string, text: string): void {
  const file = join(DOCS, 'performance.md');
  const page = readFileSync(file, 'utf8');
  const block = new RegExp(`<!-- ${name} -->.*<!-- /${name} -->`, 's');
  if (!block.test(page)) throw new Error(`${file} has no block "${name}".`);
  writeFileSync(
    file,
    page.replace(block, () => `<!-- ${name} -->\n\n${text}\n\n<!-- /${name} -->`),
  );
}
