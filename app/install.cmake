include(GNUInstallDirs)

# The program writes its own manual, completions and schemas.
set(generated "")
function(install_generated what file destination)
  set(path ${PROJECT_BINARY_DIR}/generated/${file})
  add_custom_command(OUTPUT ${path} DEPENDS initbench
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/generated
    COMMAND initbench reference ${what} > ${path})
  install(FILES ${path} DESTINATION ${destination})
  set(generated ${generated} ${path} PARENT_SCOPE)
endfunction()

# Debian's zsh looks for a package's completions in a folder of its own.
if(EXISTS /etc/debian_version AND NOT DEFINED ENV{CONDA_PREFIX})
  install_generated(zsh _initbench ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
  install(FILES ${generated} DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
else()
  install_generated(zsh _initbench ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()
install_generated(bash initbench ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install_generated(man initbench.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_generated(scenario-schema scenario.schema.json ${CMAKE_INSTALL_DATADIR}/initbench)
install_generated(result-schema result.schema.json ${CMAKE_INSTALL_DATADIR}/initbench)
add_custom_target(manuals ALL DEPENDS ${generated})

# An installed program must still find libraries that are outside the system's path, as conda's are.
set_target_properties(initbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS initbench)
install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/initbench)
install(DIRECTORY results/article DESTINATION ${CMAKE_INSTALL_DATADIR}/initbench/results)
install(FILES scripts/initbench_probe.py DESTINATION ${CMAKE_INSTALL_DATADIR}/initbench)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The initbench maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3)
include(CPack)
