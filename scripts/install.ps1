<#
.SYNOPSIS
Installs agb's executable on Windows, once it matches the release's checksum.
.PARAMETER ReleaseUrl
The folder that holds the executables and SHA256SUMS. The default is AGB_RELEASE_URL.
.PARAMETER InstallDir
Where agb.exe goes. The default is AGB_INSTALL_DIR, or else Programs\agb in the local application data.
#>
param(
  [string] $ReleaseUrl = $env:AGB_RELEASE_URL,
  [string] $InstallDir = $env:AGB_INSTALL_DIR
)

$ErrorActionPreference = 'Stop'

if (-not $ReleaseUrl) { throw "Give the release's address as an argument, or in AGB_RELEASE_URL." }
if (-not $InstallDir) { $InstallDir = Join-Path $env:LOCALAPPDATA 'Programs\agb' }
$InstallDir = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($InstallDir)

# A 32-bit shell finds the machine's own architecture in the second variable.
$arch = if ($env:PROCESSOR_ARCHITECTURE, $env:PROCESSOR_ARCHITEW6432 -contains 'ARM64') { 'arm64' } else { 'x64' }
$asset = "agb-windows-$arch.exe"

$client = New-Object System.Net.WebClient
$work = Join-Path $InstallDir ".agb-install.$([guid]::NewGuid())"
$null = [System.IO.Directory]::CreateDirectory($work)

# Invoke-WebRequest would take brackets in the folder's name for wildcards.
function Get-ReleaseFile([string] $Name) {
  $path = Join-Path $work $Name
  try {
    $client.DownloadFile("$($ReleaseUrl.TrimEnd('/'))/$Name", $path)
  } catch {
    throw "Cannot download $Name. Check the release address. $($_.Exception.GetBaseException().Message)"
  }
  $path
}

try {
  $listed = @(Get-Content -LiteralPath (Get-ReleaseFile 'SHA256SUMS')) -match "^[0-9a-f]{64} [ *]$([regex]::Escape($asset))$"
  if (-not $listed) { throw "SHA256SUMS does not list $asset." }
  $download = Get-ReleaseFile $asset
  if ((Get-FileHash -LiteralPath $download -Algorithm SHA256).Hash -ne $listed[0].Substring(0, 64)) {
    throw "$asset does not match its checksum. Nothing was installed."
  }
  $installed = Join-Path $InstallDir 'agb.exe'
  Move-Item -LiteralPath $download -Destination $installed -Force
} finally {
  $client.Dispose()
  Remove-Item -LiteralPath $work -Recurse -Force
}

Write-Output "Installed $installed"
if (($env:PATH -split ';') -notcontains $InstallDir) { Write-Output "Add $InstallDir to your PATH." }
