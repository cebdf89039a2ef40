# Runs a script, unchanged, with WinRT.cs in place of the Windows Runtime. $Scene is a JSON file that says what OCR "sees".
param([string] $Assembly, [string] $Scene, [string] $Script)
$ErrorActionPreference = 'Stop'

if (-not (Test-Path $Assembly)) { Add-Type -Path "$PSScriptRoot/WinRT.cs" -OutputAssembly $Assembly }
Add-Type -Path $Assembly
function Add-Type([ValidateSet('System.Runtime.WindowsRuntime')] [string] $AssemblyName) {}

# .NET can no longer load "ContentType = WindowsRuntime", so those names are resolved here, on the parsed script.
$parsed = (Get-Command (Resolve-Path $Script).Path).ScriptBlock
$resolved = [Management.Automation.Language.TypeName].GetField('_type', [Reflection.BindingFlags] 'Instance,NonPublic')
foreach ($literal in $parsed.Ast.FindAll({ $args[0].TypeName.AssemblyName -like '*WindowsRuntime' }, $true)) {
  $resolved.SetValue($literal.TypeName, [type] $literal.TypeName.Name)
}

$given = Get-Content -Raw $Scene | ConvertFrom-Json -AsHashtable
if ($given.failure) { [Windows.Media.Ocr.OcrEngine]::Failure = $given.failure }
foreach ($tag in $given.packs.Keys) { [Windows.Media.Ocr.OcrEngine]::Scene[$tag] = [Windows.Media.Ocr.OcrResult] $given.packs[$tag] }

# Like a Windows console, which is not UTF-8.
[Console]::OutputEncoding = [Text.Encoding]::ASCII
& $parsed @args
