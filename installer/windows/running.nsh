; Closes the Handrail that runs from $INSTDIR, since Windows cannot replace or delete a running program.

!define MAY_QUERY 0x1000
!define MAY_END_AND_WAIT 0x100001
!define PROCESS_LIST_BYTES 262144
; Enough for the log to get its last record, or for the interlock to let go of any key and exit.
!define SETTLE_MS 2000

!macro RunningFunctions PREFIX
  ; Leaves in $R0 the id of the oldest of Handrail's processes, or 0.
  Function ${PREFIX}FindOldestProcess
    StrCpy $R0 0
    System::Alloc ${PROCESS_LIST_BYTES}
    Pop $0
    System::Call 'kernel32::K32EnumProcesses(p r0, i ${PROCESS_LIST_BYTES}, *i 0 r1)'
    ${DoWhile} $1 > 0
      IntOp $1 $1 - 4
      IntPtrOp $2 $0 + $1
      System::Call '*$2(i .r2)'
      System::Call 'kernel32::OpenProcess(i ${MAY_QUERY}, i 0, i r2) p .r3'
      ${If} $3 P<> 0
        System::Call 'kernel32::QueryFullProcessImageNameW(p r3, i 0, w .r4, *i ${NSIS_MAX_STRLEN})'
        ${If} $4 == "$INSTDIR\handrail.exe"
        ${OrIf} $4 == "$INSTDIR\handrailw.exe"
          System::Call 'kernel32::GetProcessTimes(p r3, *l .r5, *l, *l, *l)'
          ${If} $R0 = 0
          ${OrIf} $5 L< $6
            StrCpy $R0 $2
            StrCpy $6 $5
          ${EndIf}
        ${EndIf}
        System::Call 'kernel32::CloseHandle(p r3)'
      ${EndIf}
    ${Loop}
    System::Free $0
  FunctionEnd

  Function ${PREFIX}CloseHandrail
    Call ${PREFIX}FindOldestProcess
    ${IfThen} $R0 = 0 ${|} Return ${|}
    ${If} ${Cmd} `MessageBox MB_OKCANCEL|MB_ICONEXCLAMATION \
        "Handrail is open. It will be closed, and a session that is running will be stopped." /SD IDOK IDCANCEL`
      SetErrorLevel 1
      Quit
    ${EndIf}
    DetailPrint "Closing Handrail"
    nsExec::Exec /TIMEOUT=20000 '"$INSTDIR\handrail.exe" stop'
    Pop $0
    ; The oldest first, so that an interlock outlives its parent. An MCP client may start another for each one ended.
    ${For} $R1 1 30
      Sleep ${SETTLE_MS}
      Call ${PREFIX}FindOldestProcess
      ${IfThen} $R0 = 0 ${|} Return ${|}
      System::Call 'kernel32::OpenProcess(i ${MAY_END_AND_WAIT}, i 0, i R0) p .r0'
      ${IfThen} $0 P= 0 ${|} ${Break} ${|}
      System::Call 'kernel32::TerminateProcess(p r0, i 1)'
      System::Call 'kernel32::WaitForSingleObject(p r0, i 5000)'
      System::Call 'kernel32::CloseHandle(p r0)'
    ${Next}
    Call ${PREFIX}FindOldestProcess
    ${If} $R0 <> 0
      !insertmacro Fail "Handrail could not be closed, and nothing was changed. \
        Quit it and any MCP client that uses it, and try again."
    ${EndIf}
  FunctionEnd
!macroend
