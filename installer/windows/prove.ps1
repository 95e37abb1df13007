# Install Dipline for this user, run the main job, and uninstall it. For a machine with no Dipline on it.
# FOLDER holds the setup program, and what example_as_dlis.py writes. It needs PowerShell 7 and Git's bash.
param([Parameter(Mandatory)] [string] $Folder)
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true

function Assert($Holds, $What) { if (-not $Holds) { throw "Not true: $What" } }
function Wait-For([scriptblock] $Condition, $What) {
    $deadline = (Get-Date).AddSeconds(120)
    while (-not (& $Condition)) {
        Assert ((Get-Date) -lt $deadline) $What
        Start-Sleep -Milliseconds 200
    }
}

$Folder = (Resolve-Path $Folder).Path
$installed = "$env:LOCALAPPDATA\Programs\Dipline"
$shortcut = "$([Environment]::GetFolderPath('Programs'))\Dipline.lnk"
$association = 'HKCU:\Software\Classes\.dipline'
$listing = 'HKCU:\Software\Microsoft\Windows\CurrentVersion\Uninstall\Dipline'

$setup = Start-Process (Get-Item "$Folder\dipline-*-setup.exe").FullName '/S' -Wait -PassThru
Assert ($setup.ExitCode -eq 0) 'setup succeeds'
foreach ($path in $shortcut, $association, $listing, "$installed\dipline-licences\onnxruntime-directml") {
    Assert (Test-Path $path) "$path exists"
}
Assert (-not (Test-Path "$installed\dipline-licences\onnxruntime")) 'there is only one onnxruntime'
Assert (Get-ChildItem $installed -Recurse -Filter DirectML.dll) 'DirectML is bundled'

$words = "$PSScriptRoot\..\main_job.sh", "$installed\dipline.exe", "$Folder\example.dlis", "$Folder\example.picks.csv"
& "$env:ProgramFiles\Git\bin\bash.exe" @($words -replace '\\', '/')

# The project lies in the program's own folder, where an uninstaller is most likely to take it.
$project = "$installed\my well.dipline"
& "$installed\dipline.exe" pick "$Folder\example.dlis" -o $project
Start-Process $project
Wait-For { Get-Process dipline-window -ErrorAction Ignore | Where-Object MainWindowTitle -Like 'my well*' } 'the project opens'
Get-Process dipline-window | Where-Object MainWindowTitle | ForEach-Object CloseMainWindow | Out-Null
Wait-For { -not (Get-Process dipline-window -ErrorAction Ignore) } 'the window closes'

# With no console, the DLIS reader's process must still be heard.
$copy = Copy-Item "$Folder\example.dlis" "$Folder\windowed.dlis" -PassThru
$env:DIPLINE_HOME = "$Folder\home"
$window = Start-Process "$installed\dipline-window.exe" "`"$copy`"" -PassThru
Wait-For { Test-Path "$Folder\windowed.dipline" } 'the window opens a DLIS file'
Stop-Process $window
$window.WaitForExit()

Start-Process "$installed\uninstall-dipline.exe" '/S' -Wait
Wait-For { -not (Test-Path $listing) } 'the uninstaller finishes'
foreach ($path in $shortcut, $association) { Assert (-not (Test-Path $path)) "$path is gone" }
Assert (Test-Path $project) 'the project stays'
Assert (-not (Get-ChildItem $installed -Exclude 'my well.*')) 'nothing else stays'
'The Windows installer works.'
