// Makes the app and its installers in release/. Further arguments go to electron-builder.
import { execFileSync, spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { root } from '../bin/launch.js';
import { runScript, say } from '../bin/system.js';
import { build, install } from './checkout.js';

await runScript(() => {
  const electron = install();
  build();
  const args = process.argv.slice(2);
  if (process.platform === 'linux' && !electron.startsWith(join(root, 'node_modules'))) {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    const version = execFileSync(electron, ['-p', 'process.versions.electron'], { env, encoding: 'utf8' }).trim();
    if (args.length === 0) {
      say(
        'The tools that make installers come from where Electron does, so only the app is made. To try them: npm run package -- --linux deb',
      );
      args.push('--dir');
    }
    args.push(`-c.electronDist=${dirname(electron)}`, `-c.electronVersion=${version}`);
  }
  return (
    spawnSync(process.execPath, ['node_modules/electron-builder/cli.js', ...args], { cwd: root, stdio: 'inherit' })
      .status ?? 1
  );
});
