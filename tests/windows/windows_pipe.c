/* Runs a command line, and feeds it this program's input through a pipe of Windows. Wine cannot
 * peek into a pipe of Linux, and its cmd puts a file in place of a pipe. */
#include <windows.h>

int main(int argc, char **argv) {
    HANDLE feed = NULL;
    STARTUPINFOA start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    if (argc != 2 || !CreatePipe(&start.hStdInput, &feed, NULL, 0) ||
        !SetHandleInformation(start.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !CreateProcessA(NULL, argv[1], NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))
        return 1;
    CloseHandle(start.hStdInput);

    char bytes[4096];
    DWORD count = 0;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &count, NULL) && count > 0)
        if (!WriteFile(feed, bytes, count, &count, NULL)) break;
    CloseHandle(feed);

    DWORD status = 1;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    return (int)status;
}
