# Runs a script, unchanged, with WinRT.cs in place of the Windows Runtime. $Scene is a JSON file that says what OCR "sees".
param([string] $Assembly, [string] $Scene, [string] $Script)
$ErrorActionPreference = 'Stop'

if (-not (Test-Path $Assembly)) { Add-Type -Path "$PSScriptRoot/WinRT.cs" -OutputAssembly $Assembly }
Add-Type -Path $Assembly
function Add-Type([ValidateSet('System.Runtime.WindowsRuntime')] [string] $AssemblyName) {}

# .NET can no longer load "ContentType = WindowsRuntime", so those names go straight into PowerShell's cache of types.
$cache = [psobject].Assembly.GetType('System.Management.Automation.Language.TypeCache').GetMethod('Add', 'Static,NonPublic')
$state = [psobject].Assembly.GetType('System.Management.Automation.Language.TypeResolutionState').GetField('UsingSystem', 'Static,NonPublic').GetValue($null)
$syntax = [Management.Automation.Language.Parser]::ParseFile($Script, [ref] $null, [ref] $null)
foreach ($literal in $syntax.FindAll({ $args[0].TypeName.AssemblyName -like '*WindowsRuntime' }, $true)) {
  $null = $cache.Invoke($null, @($literal.TypeName, $state, [type] $literal.TypeName.Name))
}

$given = Get-Content -Raw $Scene | ConvertFrom-Json -AsHashtable
if ($given.failure) { [Windows.Media.Ocr.OcrEngine]::Failure = $given.failure }
foreach ($tag in $given.packs.Keys) { [Windows.Media.Ocr.OcrEngine]::Scene[$tag] = [Windows.Media.Ocr.OcrResult] $given.packs[$tag] }

# Like a Windows console, which is not UTF-8.
[Console]::OutputEncoding = [Text.Encoding]::ASCII
& $Script @args
exit $LASTEXITCODE
