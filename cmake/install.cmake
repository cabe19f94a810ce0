# What "cmake --install" puts where. The components "cli" and "window" are the two packages.
include(GNUInstallDirs)

# Libraries from Homebrew or conda are outside the system's search path.
set_target_properties(tidemark-cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tidemark-cli COMPONENT cli)
install(FILES resources/tidemark-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT cli)
install(FILES README.md CHANGELOG.md resources/copyright DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/tidemark-cli COMPONENT cli)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/tidemark-cli COMPONENT cli)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/tidemark-cli COMPONENT cli)

if(TIDEMARK_WINDOW)
    set(icons ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor)
    set_target_properties(tidemark PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS tidemark COMPONENT window)
    install(FILES resources/tidemark.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT window)
    install(FILES resources/copyright DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/tidemark COMPONENT window)
    install(FILES resources/icon.svg DESTINATION ${icons}/scalable/apps RENAME ${TIDEMARK_ID}.svg COMPONENT window)
    install(FILES resources/icon.png DESTINATION ${icons}/256x256/apps RENAME ${TIDEMARK_ID}.png COMPONENT window)
    install(FILES resources/${TIDEMARK_ID}.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications COMPONENT window)
    install(FILES resources/${TIDEMARK_ID}.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/metainfo COMPONENT window)
endif()
