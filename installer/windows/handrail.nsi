; Handrail's installer, for one user and without administrator rights.
; build.py compiles it, and defines VERSION, NUMBERS, BUNDLE, ICON, OUTPUT and perhaps SIGN.

; NSIS's own releases have only 32-bit stubs, and Debian's Wine runs only 64-bit programs.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor /SOLID lzma
SetCompressorDictSize 32 ; large enough to see that the two programs are nearly the same
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
SpaceTexts none

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include user_path.nsh
!include running.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Handrail"
; The folder is on PATH, where a plain "uninstall" would be a trap.
!define UNINSTALLER "$INSTDIR\uninstall-handrail.exe"
!define SHORTCUT "$SMPROGRAMS\Handrail.lnk"

Name "Handrail"
BrandingText "Handrail ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Handrail"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

VIProductVersion "${NUMBERS}"
VIAddVersionKey ProductName "Handrail"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "Handrail Setup"
VIAddVersionKey LegalCopyright "Handrail's authors"

!ifdef SIGN
  !uninstfinalize `${SIGN} "%1"` = 0
!endif

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "Handrail lets an AI agent use your screen, mouse and keyboard while you stay in charge.\
  $\r$\n$\r$\nSetup installs it for you alone, adds it to the Start menu and puts the handrail command on your PATH. \
  It replaces an earlier version, and keeps your logs and settings."
!define MUI_FINISHPAGE_RUN "$INSTDIR\handrailw.exe"
!define MUI_FINISHPAGE_RUN_TEXT "Open Handrail"
!define MUI_FINISHPAGE_TEXT "Click Practice first: it needs no API key.$\r$\n$\r$\n\
  To stop the agent, press Ctrl+Alt+Shift+K, or push the pointer into a corner of the screen."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_COMPONENTSPAGE_TEXT_TOP "Your logs, settings and API key stay on this computer unless you tick them."
!insertmacro MUI_UNPAGE_COMPONENTS
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Fail MESSAGE
  MessageBox MB_OK|MB_ICONSTOP "${MESSAGE}" /SD IDOK
  SetErrorLevel 2
  Abort "${MESSAGE}"
!macroend

; Only what is Handrail's: /D can name a folder that holds other things.
!macro RemoveProgram PREFIX
  ${If} ${FileExists} "$INSTDIR\handrail.exe"
  ${OrIf} ${FileExists} "${UNINSTALLER}"
    Call ${PREFIX}CloseHandrail
    ClearErrors
    Delete "$INSTDIR\handrailw.exe"
    Delete "$INSTDIR\handrail.exe"
    RMDir /r "$INSTDIR\_internal"
    ${If} ${Errors}
      !insertmacro Fail "Some of Handrail's files in $INSTDIR are in use. Sign out and in, and try again."
    ${EndIf}
  ${EndIf}
!macroend

!insertmacro UserPathFunctions
!insertmacro RunningFunctions ""
!insertmacro RunningFunctions "un."

Function .onInit
  ${IfNot} ${AtLeastWin10}
    !insertmacro Fail "Handrail needs Windows 10 or later."
  ${EndIf}
FunctionEnd

Section
  ; A library left over from another version could be loaded in place of this one's.
  !insertmacro RemoveProgram ""
  SetOutPath "$INSTDIR"
  WriteUninstaller "${UNINSTALLER}"
  File /r "${BUNDLE}\*"
  CreateShortcut "${SHORTCUT}" "$INSTDIR\handrailw.exe"

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Handrail"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\handrailw.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"${UNINSTALLER}"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0

  Call AddToUserPath
  ${If} ${Errors}
    MessageBox MB_OK|MB_ICONINFORMATION "Handrail is installed, but your PATH could not take its folder and is \
      unchanged. In a terminal, use $INSTDIR\handrail.exe." /SD IDOK
  ${EndIf}
SectionEnd

Section "un.Handrail"
  SectionIn RO
  !insertmacro RemoveProgram "un."
  Call un.RemoveFromUserPath
  Delete "${SHORTCUT}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" Handrail
  Delete "${UNINSTALLER}"
  SetOutPath "$TEMP"
  RMDir "$INSTDIR"
SectionEnd

Section /o "un.Logs, settings and API key" PURGE
  RMDir /r "$LOCALAPPDATA\handrail"
  ; keyring files a key under the service's name, and moves it to USER@SERVICE when it stores the next.
  System::Call 'advapi32::CredDeleteW(w "handrail", i 1, i 0)'
  System::Call 'advapi32::CredDeleteW(w "anthropic@handrail", i 1, i 0)'
  System::Call 'advapi32::CredDeleteW(w "openai@handrail", i 1, i 0)'
  System::Call 'advapi32::CredDeleteW(w "gemini@handrail", i 1, i 0)'
  System::Call 'advapi32::CredDeleteW(w "local@handrail", i 1, i 0)'
SectionEnd

Function un.onInit
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/PURGE" $1
  ${IfNot} ${Errors}
    !insertmacro SelectSection ${PURGE}
  ${EndIf}
FunctionEnd
