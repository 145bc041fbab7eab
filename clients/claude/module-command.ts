/** How the module starts the program. The build leaves this import open, and the installer writes the file. */
export function hookCommand(pluginRoot: string): string[] {
  return ['node', `${pluginRoot}/dist/hook-claude.js`];
}
