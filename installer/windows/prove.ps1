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
function Close-Well($What) {
    $find = { Get-Process dipline-window -ErrorAction Ignore | Where-Object MainWindowTitle -Like 'my well*' }
    Wait-For $find $What
    $null = (& $find).CloseMainWindow()
    Wait-For { -not (Get-Process dipline-window -ErrorAction Ignore) } 'the window closes'
}

$Folder = (Resolve-Path $Folder).Path
$installed = "$env:LOCALAPPDATA\Programs\Dipline"
$shortcut = "$([Environment]::GetFolderPath('Programs'))\Dipline.lnk"
$association = 'HKCU:\Software\Classes\.dipline'
$listing = 'HKCU:\Software\Microsoft\Windows\CurrentVersion\Uninstall\Dipline'

$setup = Start-Process (Get-Item "$Folder\dipline-*-setup.exe").FullName '/S' -Wait -PassThru
Assert ($setup.ExitCode -eq 0) 'setup succeeds'
foreach ($path in $shortcut, $association, $listing, "$installed\dipline-licences\onnxruntime-ep-webgpu") {
    Assert (Test-Path $path) "$path exists"
}
foreach ($library in 'onnxruntime_providers_webgpu.dll', 'dxcompiler.dll') {
    Assert (Test-Path "$installed\dipline-files\onnxruntime_ep_webgpu\$library") "$library is bundled"
}

$words = "$PSScriptRoot\..\main_job.sh", "$installed\dipline.exe", "$Folder\example.dlis", "$Folder\example.picks.csv"
& "$env:ProgramFiles\Git\bin\bash.exe" @($words -replace '\\', '/')

# The project is made beside the log, in the program's own folder, where an uninstaller is most likely to take it.
$log, $project = "$installed\my well.dlis", "$installed\my well.dipline"
Copy-Item "$Folder\example.dlis" $log
Start-Process "$installed\dipline-window.exe" "`"$log`""
Close-Well 'the windowed launcher opens a DLIS file'
Start-Process $project
Close-Well 'a double click opens the project'

Start-Process "$installed\uninstall-dipline.exe" '/S' -Wait
Wait-For { -not (Test-Path $listing) } 'the uninstaller finishes'
foreach ($path in $shortcut, $association) { Assert (-not (Test-Path $path)) "$path is gone" }
Assert (Test-Path $project) 'the project stays'
Assert (-not (Get-ChildItem $installed -Exclude 'my well.*')) 'nothing else stays'
'The Windows installer works.'
