# Run by CPack on the staged files. Debian wants a changelog in each package, and that and the man pages gzipped.
set(ENV{LC_ALL} C)
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(GLOB folders ${CPACK_TEMPORARY_DIRECTORY}/*/usr/share/doc/*)
foreach(folder ${folders})
    file(WRITE ${folder}/changelog
        "tidemark (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
        "  * Built from the source of version ${CPACK_PACKAGE_VERSION}.\n\n"
        " -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
    file(CHMOD ${folder}/changelog PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
endforeach()

file(GLOB files ${CPACK_TEMPORARY_DIRECTORY}/*/usr/share/doc/*/changelog ${CPACK_TEMPORARY_DIRECTORY}/*/usr/share/man/*/*)
execute_process(COMMAND gzip -9 --no-name ${files} COMMAND_ERROR_IS_FATAL ANY)

# Some compilers add their own folder to the search path, and a package may load only Debian's libraries.
file(GLOB programs ${CPACK_TEMPORARY_DIRECTORY}/*/usr/bin/*)
foreach(program ${programs})
    file(RPATH_REMOVE FILE ${program})
endforeach()
