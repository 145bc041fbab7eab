# Installs tersel, passing all arguments on. Run it from a clone, or pipe it into Invoke-Expression.
# TERSEL_SOURCE names another package source: a tarball, a folder, a git URL or a version.

function Write-Notice([string] $Text) {
  [Console]::Error.WriteLine("tersel: $Text")
}

function Invoke-Npm([string[]] $Words, [string] $Failure) {
  # The .cmd shim, because an execution policy may forbid npm.ps1.
  $npm = Get-Command npm.cmd, npm -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1
  if (-not $npm) { throw 'npm was not found. It comes with Node.js: install that, then run this again.' }
  & $npm.Source @Words | Out-Null
  if ($LASTEXITCODE -ne 0) { throw $Failure }
}

function Build-Clone([string] $Folder) {
  Push-Location -LiteralPath $Folder
  try {
    $failure = "the build in $Folder failed. See the messages above."
    if (Test-Path 'node_modules/tsx') {
      Write-Notice "building in $Folder."
    } else {
      Write-Notice "about to fetch the build tools with npm into $(Join-Path $Folder 'node_modules'), and to build there."
      Invoke-Npm @('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error') $failure
    }
    Invoke-Npm @('run', '--silent', 'build') $failure
  } finally { Pop-Location }
  # With this, tersel's messages name the script as the command to run.
  $env:TERSEL_SCRIPT = Join-Path $Folder 'install.ps1'
  Join-Path $Folder 'dist/tersel.js'
}

# "npm install" takes every kind of source, and builds one that comes from git. npm 12 wants leave to fetch from git or
# a URL, and "root" gives it for the named source alone. "npm pack" would need it for all that this depends on too.
function Expand-Package([string] $Source, [string] $Scratch) {
  New-Item -ItemType Directory -Path $Scratch | Out-Null
  Write-Notice "about to fetch `"$Source`" with npm into a temporary folder, and to build it if it is not built."
  $failure = "npm could not fetch `"$Source`". Set TERSEL_SOURCE to another package source, or run this from a clone."
  # npm runs in the temporary folder, where a relative path would lead nowhere.
  $path = $Source -replace '^file:'
  if ($Source -notmatch '^tersel(@|$)|://' -and (Test-Path -LiteralPath $path)) { $Source = Convert-Path -LiteralPath $path }
  Set-Content -LiteralPath (Join-Path $Scratch 'package.json') '{}'
  Push-Location -LiteralPath $Scratch
  try {
    Invoke-Npm @('install', '--allow-git=root', '--allow-remote=root', '--install-links', '--no-audit', '--no-fund',
      '--loglevel=error', $Source) $failure
  } finally { Pop-Location }
  $entry = Join-Path $Scratch 'node_modules/tersel/dist/tersel.js'
  if (-not (Test-Path -LiteralPath $entry)) { throw "`"$Source`" is not a built tersel package. Check TERSEL_SOURCE." }
  $env:TERSEL_SOURCE = $Source
  $entry
}

function Install-Tersel([string] $Here, [string[]] $Words) {
  $scratch = Join-Path ([IO.Path]::GetTempPath()) "tersel-$([guid]::NewGuid())"
  $givenSource = $env:TERSEL_SOURCE
  try {
    if (-not (Get-Command node -ErrorAction SilentlyContinue)) {
      throw 'Node.js was not found. Install Node 18 or later from https://nodejs.org, then run this again.'
    }
    $version = node --version
    if ([int]($version -replace '^v(\d+).*', '$1') -lt 18) {
      throw "Node $version is too old. Install Node 18 or later, then run this again."
    }
    $entry = if ($env:TERSEL_SOURCE) { Expand-Package $env:TERSEL_SOURCE $scratch }
    elseif ($Here -and (Test-Path -LiteralPath (Join-Path $Here 'installer/main.ts'))) { Build-Clone $Here }
    else { Expand-Package 'tersel@latest' $scratch }
    node $entry @Words
  } catch {
    Write-Notice $_.Exception.Message
    $global:LASTEXITCODE = 1
  } finally {
    # A script shares its variables with the user's own shell.
    $env:TERSEL_SOURCE = $givenSource
    $env:TERSEL_SCRIPT = $null
    Remove-Item -LiteralPath $scratch -Recurse -Force -ErrorAction SilentlyContinue
  }
}

# PowerShell reads "a,b" as a list, which tersel wants as it was typed.
Install-Tersel $PSScriptRoot @($args | ForEach-Object { $_ -join ',' })
# When piped, "exit" would close the user's own shell.
if ($PSCommandPath) { exit $LASTEXITCODE }
