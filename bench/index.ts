import { Argument, Command, Option } from 'commander';
import { PROFILES, type Profile } from '../simulator/core/settings';
import { synthesize } from '../test/support/synthesize';
import { measure, NAMES, type Result } from './measure';
import { pacesTable } from './paces';
import { fillBlock, SECTIONS, type Section } from './page';
import { timesTable, usageTable } from './tables';
import { togetherTable } from './together';

interface Options {
  readonly workload: string[];
  readonly profile: Profile;
  readonly json?: boolean;
}

function summary({ workload, seconds, floorSeconds, baselines, apiCalls, transitions, usd }: Result): object {
  return {
    workload,
    seconds,
    floorSeconds: Number(floorSeconds.toFixed(2)),
    baselines,
    apiCalls,
    transitions,
    usd: Number(usd.toFixed(6)),
  };
}

async function bench({ workload, profile, json }: Options): Promise<void> {
  const results = await measure(workload, profile);
  if (json) return console.log(JSON.stringify(results.map(summary), null, 2));
  const heading = `Simulated seconds, ${profile} profile, HTTP namespace. The other tools are models of their delete calls.`;
  console.log([heading, timesTable(results), usageTable(results)].join('\n\n'));
  console.log(`\n${await pacesTable(workload, profile)}`);
  if (workload.includes('fargate')) console.log(`\n${await togetherTable(profile)}`);
}

const program = new Command('npm run bench --')
  .description("Runs the synthesized stack in the simulator's virtual time, beside models of other tools.")
  .addOption(new Option('--workload <names...>', 'the workloads to run').choices(NAMES).default(NAMES, 'all'))
  .addOption(
    new Option('--profile <name>', 'how undocumented behaviour is settled').choices(PROFILES).default('lenient'),
  )
  .option('--json', 'print the results as JSON')
  .action(bench);

const REAL_MEASURES = {
  memory: "Measure each function's peak memory in a real process (Linux).",
  bundles: "Measure each bundle's size and load time.",
  terraform: 'Time the real Terraform against the simulator at real speed.',
};

for (const [section, description] of Object.entries(REAL_MEASURES)) {
  program
    .command(section)
    .description(description)
    .action(async () => console.log(Object.values(await SECTIONS[section as Section](await synthesize())).join('\n')));
}

program
  .command('docs')
  .description('Measure again, and rewrite the tables and the chart of docs/performance.md.')
  .addArgument(new Argument('[sections...]').choices(Object.keys(SECTIONS)).default(Object.keys(SECTIONS), 'all'))
  .action(async (sections: Section[]) => {
    const cdkOut = await synthesize();
    for (const section of sections) {
      for (const [name, text] of Object.entries(await SECTIONS[section](cdkOut))) fillBlock(name, text);
      console.log(`Rewrote ${section}.`);
    }
  });

void program.parseAsync();
