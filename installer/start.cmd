@echo off
rem Installs what Handrail lacks, then starts it. Arguments go to `handrail`.
call "%~dp0windows\setup.cmd" "%~dp0..\.venv" --no-dev --inexact
if errorlevel 1 goto failed
"%~dp0..\.venv\Scripts\handrail.exe" %*
exit /b %errorlevel%

:failed
rem After a double click the window would close before the message could be read.
if "%~1"=="" pause 1>&2
exit /b 1
