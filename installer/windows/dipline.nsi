; A per-user installer. build.py defines FOLDER, ICON, VERSION and SETUP, and QUICK for light compression.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
!ifndef QUICK
  SetCompressor /SOLID lzma
!endif
Name "Dipline"
OutFile "${SETUP}"
InstallDir "$LOCALAPPDATA\Programs\Dipline"

!define WINDOW "$INSTDIR\dipline-window.exe"
!define CLASSES "Software\Classes"
!define KIND "Dipline.Project"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Dipline"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Dipline will be removed. Your projects, logs, settings and plugins will stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Dipline"
VIAddVersionKey FileDescription "Dipline setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Dipline developers"

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close Dipline to go on." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there, since users may keep their own files in the same folder.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${WINDOW}"
  !insertmacro WaitUntilClosed "$INSTDIR\dipline.exe"
  Delete "${WINDOW}"
  Delete "$INSTDIR\dipline.exe"
  RMDir /r "$INSTDIR\dipline-files"
  RMDir /r "$INSTDIR\dipline-licences"
!macroend

!macro AnnounceAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "Dipline needs 64-bit Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall-dipline.exe"

  ; The shortcut starts in this folder, and so do the file dialogs.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Dipline.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\.dipline" "" "${KIND}"
  WriteRegStr HKCU "${CLASSES}\${KIND}" "" "Dipline project"
  WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro AnnounceAssociations

  WriteRegStr HKCU "${LISTING}" DisplayName "Dipline"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW},0"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall-dipline.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall-dipline.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  ${GetSize} "$INSTDIR\dipline-files" "/S=0K" $0 $1 $2
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\Dipline.lnk"
  ReadRegStr $0 HKCU "${CLASSES}\.dipline" ""
  ${If} $0 == "${KIND}"
    DeleteRegKey HKCU "${CLASSES}\.dipline"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${KIND}"
  !insertmacro AnnounceAssociations
  ; Parsed copies of logs, which can fill gigabytes.
  RMDir /r "$LOCALAPPDATA\Dipline\Cache"
  Delete "$INSTDIR\uninstall-dipline.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
