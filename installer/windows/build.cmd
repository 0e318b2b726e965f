@echo off
rem Builds dist\Handrail-VERSION-setup.exe. Needs NSIS.
rem An environment of its own keeps the test tools out of the bundle.
call "%~dp0setup.cmd" "%~dp0..\..\build\windows\venv" --no-dev --group build
if errorlevel 1 exit /b 1
"%~dp0..\..\build\windows\venv\Scripts\python.exe" "%~dp0build.py" %*
exit /b %errorlevel%
