/** How the module starts the program. The build leaves this import open, and whoever places the module writes the file. */
export declare function hookCommand(pluginRoot: string): string[];
