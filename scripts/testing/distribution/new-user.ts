import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject } from 'vitest';
import { LOG, openHook } from '../faults/hook-rig.ts';
import type { ProcessResult, RunOptions, Sandbox } from '../rig/sandbox.ts';
import { type NodeMajor, type NpmMajor, nodeFolder, npmFolder } from './places.ts';

const SETTINGS = '{\r\n    "model": "mine"\r\n}';

const QUIET = {
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
};

/** A user who has Node, npm, git and Claude Code's folder, and nothing of this checkout. */
export interface NewUser {
  box: Sandbox;
  /** Runs a command with npm's registry settings. */
  attempt: (argv: string[], options?: RunOptions) => Promise<ProcessResult>;
  /** The same, but fails the test unless the command succeeds. */
  succeed: (argv: string[], options?: RunOptions) => Promise<ProcessResult>;
  /** Installs by `install`, has the registered hook shrink a log, and uninstalls. */
  doMainJob: (install: () => Promise<unknown>) => Promise<void>;
}

/** Without `npm`, the user has the one that came with Node. */
export function makeNewUser(major: NodeMajor, npm?: NpmMajor): NewUser {
  const { box, command, assertSafe } = openHook('claude');
  const node = join(nodeFolder(major), 'node');
  const PATH = [...(npm ? [npmFolder(npm)] : []), nodeFolder(major), '/usr/bin', '/bin'].join(':');
  // Only the downloads are shared. What npx builds stays here, or the next test would find it built.
  mkdirSync(join(box.home, '.npm'));
  symlinkSync(inject('release').downloads, join(box.home, '.npm/_cacache'));
  const attempt: NewUser['attempt'] = (argv, options) => {
    const env = { ...inject('release').npmEnv, ...QUIET, PATH, ...options?.env };
    return box.start(argv, { ...options, env, timeout: 500_000 });
  };
  const succeed: NewUser['succeed'] = async (argv, options) => {
    const run = await attempt(argv, options);
    expect(run.status, `${argv.join(' ')}\n${run.stdout}${run.stderr}`).toBe(0);
    return run;
  };
  const doMainJob: NewUser['doMainJob'] = async (install) => {
    expect(box.run([node, '--version']).stdout).toContain(`v${major}.`);
    box.write('.claude/settings.json', SETTINGS);
    await install();
    expect(box.read('.local/share/tersel/hook')).toContain(node);
    // What is installed must outlive the place that it came from.
    for (const path of ['clone', 'app/node_modules', '.npm/_npx'])
      rmSync(join(box.home, path), { recursive: true, force: true });
    const [{ command: program, args }] = JSON.parse(box.read('.claude/skills/tersel/hooks/hooks.json')).hooks
      .PostToolUse[0].hooks;
    const answer = box.run([program, ...args], command('tool')[1]);
    expect([assertSafe(answer), answer.stdout.length < LOG.length / 2]).toEqual([expect.any(String), true]);
    const launcher = join(box.home, '.local/bin/tersel');
    await succeed([launcher, 'doctor']);
    await succeed([launcher, 'uninstall', '--purge']);
    const left = Object.keys(box.snapshot()).filter((path) => /tersel|^\.claude\/.*[^/]$/.test(path));
    expect([left, box.read('.claude/settings.json')]).toEqual([['.claude/settings.json'], SETTINGS]);
  };
  return { box, attempt, succeed, doMainJob };
}
