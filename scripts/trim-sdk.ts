import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

export const trimSdk: Plugin = {
  name: 'trim-sdk',
  setup(build) {
    // Each of hundreds of error classes sets its own prototype, which only code that is compiled to ES5 needs.
    build.onLoad(
      { filter: /@aws-sdk[\\/]client-[^\\/]+[\\/]dist-es[\\/]models[\\/](errors|\w+Exception)\.js$/ },
      ({ path }) => ({
        contents: readFileSync(path, 'utf8').replace(/^ *Object\.setPrototypeOf\(this, \w+\.prototype\);$/gm, ''),
      }),
    );
    // The schemas use constants as computed keys, which esbuild takes for side effects and so never drops. With the
    // keys written out, the 575 kB of EC2 schemas shrink to the few that are used.
    build.onLoad({ filter: /@aws-sdk[\\/]client-[^\\/]+[\\/]dist-es[\\/]schemas[\\/]schemas_\d+\.js$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      const constants = new Map(
        [...source.matchAll(/^const (_\w+) = ("[^"]*");$/gm)].map(([, name, text]) => [name, text]),
      );
      return {
        contents: source.replace(/\[(_\w+)\]:/g, (key, name: string) =>
          constants.has(name) ? `${constants.get(name)}:` : key,
        ),
      };
    });
  },
};
