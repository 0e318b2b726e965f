@echo off
rem Called by the start and build scripts: setup.cmd ENVIRONMENT [arguments for uv sync].
rem Messages go to standard error, since standard output is Handrail's.
setlocal
for %%F in ("%~dp0..\..") do set "root=%%~fF"
set "UV_PROJECT_ENVIRONMENT=%~f1"
set "PATH=%PATH%;%root%\.tools\bin"
rem The PySide6 that Windows gets supports no later one. uv fetches a Python if none fits.
set "UV_PYTHON=>=3.11,<3.14"

call uv --version >nul 2>&1
if not errorlevel 1 goto sync

rem Without Python, `python` is a stub that points to the Store. So it is tried, not looked for.
set "python=py -3"
call %python% -m pip --version >nul 2>&1
if not errorlevel 1 goto install
set "python=python"
call %python% -m pip --version >nul 2>&1
if not errorlevel 1 goto install
echo Handrail needs uv or Python. Run "winget install astral-sh.uv", then run this again in a new terminal. 1>&2
exit /b 1

:install
echo Installing uv into "%root%\.tools" 1>&2
call %python% -m pip install --quiet --upgrade --target "%root%\.tools" uv 1>&2
if errorlevel 1 exit /b 1

:sync
if not exist "%UV_PROJECT_ENVIRONMENT%\Scripts\handrail.exe" echo Installing Python packages into "%UV_PROJECT_ENVIRONMENT%" 1>&2
call uv sync --quiet --frozen --project "%root%" %2 %3 %4 1>&2
exit /b %errorlevel%
