# The two .deb packages, which scripts/package builds and checks.
set(CPACK_PACKAGE_CONTACT "Tidemark maintainers <maintainers@tidemark.invalid>" CACHE STRING "The packages' maintainer")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_staging.cmake)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "find and purge dead cache generations in Redis")
set(about "Applications that put their version in each cache key leave a dead generation
behind with every deploy, until Redis is full and refuses writes. Tidemark
shows memory by generation, purges the dead ones and works out maxmemory.\n")

# The demo needs a server program. redis-tools has it without the service that redis-server would start.
set(CPACK_DEBIAN_CLI_PACKAGE_NAME tidemark-cli)
set(CPACK_DEBIAN_CLI_PACKAGE_DEPENDS "libqt6sql6-sqlite, ca-certificates, redis-tools")
set(CPACK_DEBIAN_CLI_PACKAGE_RECOMMENDS openssh-client)
set(CPACK_DEBIAN_CLI_DESCRIPTION "${about}\nThis package has the command line, for deploy scripts and monitoring.")

set(CPACK_DEBIAN_WINDOW_PACKAGE_NAME tidemark)
set(CPACK_DEBIAN_WINDOW_PACKAGE_DEPENDS
    "tidemark-cli (= ${PROJECT_VERSION}), qt6-qpa-plugins, fonts-inter, fonts-dejavu-core, hicolor-icon-theme")
set(CPACK_DEBIAN_WINDOW_PACKAGE_RECOMMENDS qt6-wayland)
set(CPACK_DEBIAN_WINDOW_DESCRIPTION "${about}\nThis package has the desktop dashboard.")

include(CPack)
