import {
  DescribeRuleCommand,
  type DescribeRuleResponse,
  DisableRuleCommand,
  EnableRuleCommand,
  ListEventBusesCommand,
  ListRuleNamesByTargetCommand,
  ListTagsForResourceCommand,
  ListTargetsByRuleCommand,
  PutRuleCommand,
  type RuleState,
} from '@aws-sdk/client-eventbridge';
import {
  arnIn,
  EVENT_BRIDGE,
  gather,
  ignoring,
  keyUsesThrough,
  listAll,
  present,
  type Tagged,
  tagsFrom,
  writesOn,
} from '../../../aws';
import { unique } from '../../../collections';
import {
  changeSetting,
  type Finding,
  helpfully,
  type Look,
  type Reader,
  type Setting,
  type Survey,
  skip,
} from '../../../engine';
import { whyRebuilt } from '../guards/rebuilt-clusters';
import { isWhole } from '../scope';
import { knownLaunchers } from './known';

type RuleName = Readonly<{ EventBusName: string; Name: string }>;

const GONE = /^ResourceNotFound/;
// On a bus with a customer managed key, listing, describing, enabling and disabling rules all decrypt as the caller.
const RULE_READS = ['events:DescribeRule', 'events:ListTagsForResource', ...keyUsesThrough('events', 'kms:Decrypt')];

export const ruleState: Setting<RuleName, RuleState> = {
  reads: RULE_READS,
  writes: writesOn('rule/*', 'events:EnableRule', 'events:PutRule'),
  name: 'rule-state',
  whyRemade: whyRebuilt,
  async read(reader, name) {
    const rule = await describe(reader, name);
    return rule && { value: present(rule.State, 'State'), touches: [await tagged(reader, rule)] };
  },
  async write(reader, name, State) {
    const events = reader.aws.of(EVENT_BRIDGE);
    if (State === 'DISABLED') return events.send(new DisableRuleCommand(name));
    if (State === 'ENABLED') return events.send(new EnableRuleCommand(name));
    // Only PutRule is sure to set the third state, and it clears whatever it is not given.
    // https://docs.aws.amazon.com/powershell/latest/reference/items/Write-CWERule.html
    const { Description, EventPattern, RoleArn, ScheduleExpression } = present(await describe(reader, name), 'rule');
    return events.send(new PutRuleCommand({ ...name, Description, EventPattern, RoleArn, ScheduleExpression, State }));
  },
};

export const rules: Survey = {
  reads: ['events:ListEventBuses', 'events:ListRuleNamesByTarget', 'events:ListTargetsByRule', ...RULE_READS],
  writes: writesOn('rule/*', 'events:DisableRule'),
  scansAccount: true,
  async find(look) {
    if (look.scope.targets.clusters.length === 0) return [];
    const known = knownLaunchers(look, ruleState);
    if (known) return gather(known, (name) => helpfulFindings(look, name));
    const loss = 'Rules could not be looked for, so one may still start tasks.';
    return helpfully(look, { resource: 'EventBridge', loss }, async () => {
      const buses = await listAll(look, EVENT_BRIDGE, new ListEventBusesCommand({}), 'EventBuses');
      const names = buses.map(({ Name }) => present(Name, 'Name'));
      return gather(names, (bus) => {
        const resource = arnIn(look.home, 'events', `event-bus/${bus}`);
        return helpfully(look, { resource, loss }, () => findingsOn(look, bus));
      });
    });
  },
};

async function findingsOn(look: Look, EventBusName: string): Promise<Finding[]> {
  const names = await gather(look.scope.targets.clusters, (TargetArn) => {
    const list = new ListRuleNamesByTargetCommand({ EventBusName, TargetArn });
    return ignoring(GONE, listAll(look, EVENT_BRIDGE, list, 'RuleNames'));
  });
  return gather(unique(names), (Name) => helpfulFindings(look, { EventBusName, Name }));
}

function helpfulFindings(look: Look, { EventBusName, Name }: RuleName): Promise<Finding[]> {
  const resource = arnIn(look.home, 'events', `rule/${EventBusName === 'default' ? '' : `${EventBusName}/`}${Name}`);
  const help = { resource, loss: 'The rule could not be disabled, so it can still start tasks.' };
  return helpfully(look, help, async () => (await ignoring(GONE, findingsFor(look, { EventBusName, Name }))) ?? []);
}

async function findingsFor(look: Look, name: RuleName): Promise<Finding[]> {
  const rule = await describe(look, name);
  if (!rule || rule.State === 'DISABLED') return [];
  const resource = present(rule.Arn, 'Arn');
  if (rule.ManagedBy) return [skip(resource, `${rule.ManagedBy} manages this rule, so it can still start tasks.`)];
  const list = new ListTargetsByRuleCommand({ EventBusName: name.EventBusName, Rule: name.Name });
  const targets = (await listAll(look, EVENT_BRIDGE, list, 'Targets')).map(({ Arn }) => present(Arn, 'Arn'));
  const other = targets.find((arn) => !isWhole(look, arn));
  if (other) return [skip(resource, `The rule also serves ${other}, so it stays enabled and can still start tasks.`)];
  if (targets.length === 0) return [];
  const from = present(rule.State, 'State');
  const change = { resource, action: 'disable-rule', within: targets[0], from, to: 'DISABLED' } as const;
  const touches = [await tagged(look, rule)];
  return [changeSetting(look, ruleState, { ...change, locator: name, owners: targets, touches })];
}

function describe({ aws }: Reader, name: RuleName): Promise<DescribeRuleResponse | undefined> {
  return ignoring(GONE, aws.of(EVENT_BRIDGE).send(new DescribeRuleCommand(name)));
}

async function tagged({ aws }: Reader, { Arn }: DescribeRuleResponse): Promise<Tagged> {
  const { Tags } = await aws.of(EVENT_BRIDGE).send(new ListTagsForResourceCommand({ ResourceARN: Arn }));
  return { arn: present(Arn, 'Arn'), tags: tagsFrom(Tags) };
}
