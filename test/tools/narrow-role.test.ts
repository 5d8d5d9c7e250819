import { join } from 'node:path';
import { functionNameOf } from '../../infra/names';
import type { Account } from '../../simulator/account';
import { seedCluster, seedService, seedTargetGroup, seedTasks } from '../../simulator/scenarios';
import { DELAY } from '../../simulator/services/load-balancing/model';
import { DEFAULT_TASKS, writesIn } from '../support/deployment';
import { ROOT, run, safeEnvironment, succeeding } from './rig/programs';
import { withServedAccount } from './rig/served-account';
import { Terraform } from './rig/terraform';

const configuration = (targetGroup: string) => `
resource "aws_ecs_cluster" "ours" { name = "ours" }
resource "aws_ecs_task_definition" "web" {
  family                = "web"
  container_definitions = jsonencode([{ name = "web", image = "web", memory = 128, portMappings = [{ containerPort = 80 }] }])
}
resource "aws_ecs_service" "web" {
  name            = "web"
  cluster         = aws_ecs_cluster.ours.arn
  task_definition = aws_ecs_task_definition.web.arn
  desired_count   = 0
  load_balancer {
    target_group_arn = "${targetGroup}"
    container_name   = "web"
    container_port   = 80
  }
}
`;

/** Denies every ECS call but those on the cluster `ours` or on what is in it. */
function onlyOurCluster(account: Account) {
  const cluster = account.arn('ecs', 'cluster/ours');
  // A provider's ARN names no cluster, so the read that lists a cluster's providers is allowed on them all.
  const providers = account.arn('ecs', 'capacity-provider/*');
  return [
    {
      Effect: 'Deny',
      Action: 'ecs:*',
      NotResource: [cluster, account.arn('ecs', '*/ours/*'), providers],
      Condition: { ArnNotEquals: { 'ecs:cluster': cluster } },
    },
    { Effect: 'Deny', Action: ['ecs:Create*', 'ecs:Update*', 'ecs:Delete*'], Resource: providers },
  ] as const;
}

/** Gives the environment of a caller who is limited in that way, as the deployment's functions then are. */
function limitRoles(account: Account) {
  const { iam } = account;
  const roleArn = iam.putRole('our-team');
  iam.putPolicy('our-team', 'all', { Statement: [{ Effect: 'Allow', Action: '*', Resource: '*' }] });
  const functionRoles = DEFAULT_TASKS.map(
    ({ id }) => account.lambda.function(functionNameOf('predestroy', id)).settings.roleArn,
  );
  for (const arn of [roleArn, ...functionRoles]) {
    iam.putPolicy(arn.replace(/.*\//, ''), 'one-cluster', { Statement: onlyOurCluster(account) });
  }
  const { accessKeyId, secretAccessKey, sessionToken } = iam.credentialsFor({ roleArn });
  return { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey, AWS_SESSION_TOKEN: sessionToken };
}

test.concurrent.each([
  ['deployed', []],
  ['--local', ['--local']],
])("%s, a role that is limited to one cluster drains it from real Terraform's plan", (_place, flags) =>
  withServedAccount({ start: new Date() }, async ({ account, url }) => {
    seedCluster(account, { name: 'theirs' });
    const theirGroup = seedTargetGroup(account, { name: 'theirs' }).arn;
    seedService(account, { cluster: 'theirs', name: 'api', count: 2, targetGroup: theirGroup });
    const targetGroup = seedTargetGroup(account, { name: 'ours' }).arn;
    const terraform = new Terraform(url, 'narrow-role');
    terraform.write('main.tf', configuration(targetGroup));
    await terraform.apply();
    seedService(account, { cluster: 'ours', name: 'by-hand', count: 2, targetGroup });
    seedTasks(account, { cluster: 'ours' });
    await succeeding(terraform.command(['plan', '-destroy', '-out=tfplan']));
    terraform.write('plan.json', (await succeeding(terraform.command(['show', '-json', 'tfplan']))).stdout);

    const env = { ...safeEnvironment(url), ...limitRoles(account) };
    const predestroy = (...words: string[]) =>
      run(process.execPath, ['--import', 'tsx', 'cli/main.ts', ...words, '--json', ...flags], { env, cwd: ROOT });
    const control = await predestroy('plan', '--cluster', 'theirs');
    expect([control.code, control.stdout]).toEqual([1, expect.stringContaining('explicit deny')]);

    const plan = join(terraform.directory, 'plan.json');
    const report = JSON.parse((await succeeding(predestroy('drain', '--from-plan', plan, '--yes'))).stdout);
    const counts = { 'delete-service': 2, 'lower-deregistration-delay': 1 };
    expect(report).toMatchObject({ status: 'ready', counts, skipped: [] });
    expect(JSON.stringify(writesIn(account).map(({ input }) => input))).not.toContain('theirs');
    expect(Number(account.loadBalancing.groups.get(targetGroup)?.attributes[DELAY])).toBe(300);

    await terraform.apply('tfplan');
    expect(await terraform.resources()).toEqual([]);
    expect(account.journal.filter(({ operation, error }) => operation === 'DeleteCluster' && error)).toEqual([]);
    const { services } = await account.call('ecs', 'DescribeServices', { cluster: 'theirs', services: ['api'] });
    expect(services).toMatchObject([{ status: 'ACTIVE', runningCount: 2 }]);
  }),
);
