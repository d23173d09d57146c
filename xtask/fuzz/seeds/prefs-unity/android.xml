<map><int name="a%20" value="1"/><string name="b">%41&lt;</string><float name="c" value="0.5"/><boolean name="d" value="true"/></map>
