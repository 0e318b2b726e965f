; Adds $INSTDIR to the user's PATH, and takes it out again. Both set the error flag if they had to leave PATH alone.
;
; An NSIS string ends at 1024 characters, and many a PATH is longer. So PATH is never in a variable. It is edited in
; memory, between two added semicolons, where every entry can be found as ";entry;".

!include WinMessages.nsh

!define HKEY_USER -2147483647 ; HKEY_CURRENT_USER, which is sign-extended in a 64-bit program
!define VALUE_NOT_FOUND 2
!define TYPE_STRING 1
!define TYPE_EXPANDING_STRING 2
!define LONGEST_PATH 32766

Var PathKey
Var PathType
Var PathText ; the address of the text, or 0 if it could not be read

!macro OpenPath
  StrCpy $PathText 0
  System::Call 'advapi32::RegCreateKeyW(p ${HKEY_USER}, w "Environment", *p .s) i .r0'
  Pop $PathKey
  ${If} $0 = 0
    System::Call 'advapi32::RegQueryValueExW(p $PathKey, w "Path", p 0, *i .r1, p 0, *i 0 r2) i .r0'
    StrCpy $PathType $1
    ${If} $0 = ${VALUE_NOT_FOUND}
      StrCpy $PathType ${TYPE_EXPANDING_STRING}
      StrCpy $2 0
    ${ElseIf} $0 <> 0
      StrCpy $PathType 0
    ${EndIf}
    ${If} $PathType = ${TYPE_STRING}
    ${OrIf} $PathType = ${TYPE_EXPANDING_STRING}
      ; Zeroed, with room for one more entry and the semicolons.
      IntOp $3 ${NSIS_MAX_STRLEN} * 4
      IntOp $3 $3 + $2
      System::Alloc $3
      Pop $PathText
      System::Call 'kernel32::lstrcpyW(p $PathText, w ";")'
      ${If} $0 = 0
        IntPtrOp $3 $PathText + 2
        System::Call 'advapi32::RegQueryValueExW(p $PathKey, w "Path", p 0, p 0, p r3, *i r2) i .r0'
        ${If} $0 <> 0
          System::Free $PathText
          StrCpy $PathText 0
        ${EndIf}
      ${EndIf}
    ${EndIf}
  ${EndIf}
  ${If} $PathText P= 0
    System::Call 'advapi32::RegCloseKey(p $PathKey)'
    SetErrors
    Return
  ${EndIf}
  System::Call 'kernel32::lstrcatW(p $PathText, w ";")'
  ClearErrors
!macroend

!macro SavePath
  System::Call 'kernel32::lstrlenW(p $PathText) i .r1'
  IntOp $1 $1 - 2
  ${If} $1 <= 0
    System::Call 'advapi32::RegDeleteValueW(p $PathKey, w "Path") i .r0'
  ${Else}
    IntPtrOp $2 $PathText + 2
    IntOp $1 $1 * 2
    IntPtrOp $3 $2 + $1
    System::Call '*$3(&i2 0)' ; over the closing semicolon
    IntOp $1 $1 + 2
    System::Call 'advapi32::RegSetValueExW(p $PathKey, w "Path", i 0, i $PathType, p r2, i r1) i .r0'
  ${EndIf}
  ; Explorer hands the new PATH to the terminals that it starts from now on.
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
  ${IfThen} $0 <> 0 ${|} SetErrors ${|}
!macroend

!macro ClosePath
  System::Free $PathText
  System::Call 'advapi32::RegCloseKey(p $PathKey)'
!macroend

; Leaves the address of ";$INSTDIR;" in $4, or 0, and the length of $INSTDIR in $5.
!macro FindInPath
  StrLen $5 $INSTDIR
  StrCpy $4 ";$INSTDIR;"
  System::Call 'shlwapi::StrStrIW(p $PathText, w r4) p .r4'
!macroend

!macro UserPathFunctions
  Function AddToUserPath
    !insertmacro OpenPath
    !insertmacro FindInPath
    ${If} $4 P= 0
      System::Call 'kernel32::lstrlenW(p $PathText) i .r1'
      IntOp $2 $1 + $5
      StrCpy $6 $INSTDIR
      System::Call 'shlwapi::StrStrIW(w r6, w ";") p .r3'
      ${If} $2 > ${LONGEST_PATH}
      ${OrIf} $3 P<> 0
        SetErrors
      ${Else}
        IntOp $1 $1 - 2
        IntOp $1 $1 * 2
        IntPtrOp $3 $PathText + $1
        System::Call '*$3(&w2 .r2)'
        ${If} $2 == ";;"
          ; PATH is empty or ends in a semicolon, as it will again once this entry is taken out.
          IntPtrOp $3 $3 + 2
          StrCpy $6 "$INSTDIR;"
          ${IfThen} $1 > 0 ${|} StrCpy $6 "$6;" ${|}
          System::Call 'kernel32::lstrcpyW(p r3, w r6)'
        ${Else}
          StrCpy $6 "$INSTDIR;"
          System::Call 'kernel32::lstrcatW(p $PathText, w r6)'
        ${EndIf}
        !insertmacro SavePath
      ${EndIf}
    ${EndIf}
    !insertmacro ClosePath
  FunctionEnd

  Function un.RemoveFromUserPath
    !insertmacro OpenPath
    !insertmacro FindInPath
    ${If} $4 P<> 0
      IntOp $5 $5 + 1
      IntOp $5 $5 * 2
      IntPtrOp $5 $4 + $5
      System::Call 'kernel32::lstrlenW(p r5) i .r1'
      IntOp $1 $1 + 1
      IntOp $1 $1 * 2
      System::Call 'kernel32::RtlMoveMemory(p r4, p r5, p r1)'
      !insertmacro SavePath
    ${EndIf}
    !insertmacro ClosePath
  FunctionEnd
!macroend
