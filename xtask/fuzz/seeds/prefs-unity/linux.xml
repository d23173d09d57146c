<unity_prefs><pref name="a" type="int">1</pref><pref name="b&amp;" type="string">WA==</pref><pref name="c" type="float">4</pref></unity_prefs>
