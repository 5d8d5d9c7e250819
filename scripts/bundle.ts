import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type BuildOptions, build, type Metafile } from 'esbuild';
import { DIST } from '../infra/dist';
import { trimSdk } from './trim-sdk';

export const ROOT = dirname(DIST);

export interface Bundled {
  /** By path from the root. */
  readonly inputs: Metafile['inputs'];
}

/** Bundles for Node as CommonJS, into dist/. */
export async function bundle({ plugins = [], ...options }: BuildOptions): Promise<Bundled> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    // Only the SDK's ES modules can be cut down to the commands in use.
    mainFields: ['module', 'main'],
    // Its build for Node is CommonJS, from which nothing can be dropped.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    supported: { 'dynamic-import': false },
    minify: true,
    ...options,
    plugins: [trimSdk, ...plugins],
    metafile: true,
    write: false,
  });
  for (const { path, contents } of outputFiles) writeBuilt(path, contents);
  return { inputs: metafile.inputs };
}

/** Renamed into place, so that a synthesis or a command under way never reads half a file. */
export function writeBuilt(path: string, contents: string | Uint8Array): void {
  const draft = join(DIST, `${process.pid}.tmp`);
  const isProgram = Buffer.from(contents.slice(0, 2)).toString() === '#!';
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, contents, { mode: isProgram ? 0o755 : 0o644 });
  renameSync(draft, path);
}
